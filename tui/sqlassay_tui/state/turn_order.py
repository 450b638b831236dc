"""A product's cases with each turn under the one that it follows."""

from collections.abc import Iterator, Sequence

from sqlassay.conversations import Place, places_of
from sqlassay.v1.cases_pb2 import Case


class TurnOrder:
    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self._by_id: dict[str, Case] = {}
        self._places: dict[str, Place] = {}
        self.has_turns = any(case.follows for case in cases)
        if self.has_turns:
            self._by_id = {case.case_id: case for case in cases}
            self._places = places_of({id: case.follows for id, case in self._by_id.items()})
            # A list that changed between its pages could hold a circle, which has no place.
            self.cases = [self._by_id[id] for id in dict.fromkeys([*self._places, *self._by_id])]

    def place(self, case: Case) -> Place:
        return self._places.get(case.case_id, Place())

    def turns_before(self, case: Case) -> Iterator[Case]:
        """The nearest first."""
        for _ in range(self.place(case).turn - 1):
            yield (case := self._by_id[case.follows])

    def for_deleting(self, chosen: Sequence[Case]) -> list[Case]:
        """Later turns go first. One that will be refused leads, so that none is deleted before."""
        going = {case.case_id for case in chosen}
        needed = {case.follows for case in self.cases if case.case_id not in going}
        return sorted(chosen, key=lambda case: (case.case_id not in needed, -self.place(case).turn))
