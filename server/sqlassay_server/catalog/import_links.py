"""Which rows of an import must be rejected, and which cases kept, for conversations to be whole."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from sqlassay.conversations import turns_before
from sqlassay_server.catalog.case_links import broken_links, link_of
from sqlassay_server.catalog.import_plan import PlannedRow
from sqlassay_server.model.phrases import some_of
from sqlassay_server.model.product import Product
from sqlassay_server.store.case_store import Link


class ImportLinks:
    """`rejected` is the import's own, by row, and gains the rows that are rejected here."""

    def __init__(
        self,
        product: Product,
        stored: Mapping[str, Link],
        rows: Iterable[PlannedRow],
        unplanned_ids: Mapping[int, str],
        rejected: dict[int, str],
    ) -> None:
        self._product, self._stored, self._rejected = product, stored, rejected
        self._numbers = {case_id: number for number, case_id in unplanned_ids.items() if case_id}
        # Of the rows that are not rejected.
        self._taken: dict[str, Link] = {}
        self._followers: dict[str, list[str]] = {}
        for row in rows:
            self._numbers[row.case.id] = row.number
            self._taken[row.case.id] = link_of(row.case)
            if row.case.follows:
                self._followers.setdefault(row.case.follows, []).append(row.case.id)
        self._reject({id: rejected[n] for id, n in self._numbers.items() if n in rejected})

    def reject_broken(self, doomed: Collection[str] = ()) -> None:
        """`doomed` are the stored cases that --sync would delete."""
        self._reject(
            {
                follower: f"`{follower}` follows `{case_id}`, which the file lacks and --sync "
                "would delete. Put that turn in the file, or change `follows`."
                for case_id in doomed
                for follower in self._followers.get(case_id, ())
            }
        )
        # A rejected row's case stays as it was, which may not fit the rows that are left.
        while blamed := self._blamed(doomed):
            self._reject(blamed)

    def still_followed(self, doomed: Collection[str]) -> dict[str, str]:
        """Those that must stay after all, each with a text that names the turns after it."""
        follows = {case_id: link.follows for case_id, link in self._links(doomed).items()}
        follows |= {case_id: self._stored[case_id].follows for case_id in doomed}
        after = {id: dict.fromkeys(self._followers[id]) for id in doomed if id in self._followers}
        waiting = [*(case_id for case_id in follows if case_id not in doomed), *after]
        while waiting:
            if (before := follows[case_id := waiting.pop()]) in doomed:
                waiting += [before] * (before not in after)
                after.setdefault(before, {})[case_id] = None
        return {
            id: f"{id} (followed by {some_of(list(after[id]))})" for id in doomed if id in after
        }

    def _links(self, doomed: Collection[str]) -> dict[str, Link]:
        return {id: link for id, link in self._stored.items() if id not in doomed} | self._taken

    def _blamed(self, doomed: Collection[str]) -> dict[str, str]:
        """Each fault goes to the nearest row that changes a link, if there is one."""
        links = self._links(doomed)
        follows = {case_id: link.follows for case_id, link in links.items()}
        changed = {id for id, link in self._taken.items() if link != self._stored.get(id)}
        blamed: dict[str, str] = {}
        for case_id, fault in broken_links(links, self._product).items():
            leading = chain([case_id], turns_before(case_id, follows))
            if culprit := next((each for each in leading if each in changed), ""):
                blamed.setdefault(culprit, fault)
        return blamed

    def _reject(self, faults: Mapping[str, str]) -> None:
        """Also the turns after each."""
        for case_id, fault in faults.items():
            self._taken.pop(case_id, None)
            self._rejected.setdefault(self._numbers[case_id], fault)
        waiting = [(case_id, case_id) for case_id in faults]
        while waiting:
            case_id, first = waiting.pop()
            for follower in self._followers.get(case_id, ()):
                if self._taken.pop(follower, None):
                    self._rejected[self._numbers[follower]] = (
                        f"`{follower}` comes after `{first}` of row {self._numbers[first]}, "
                        "which is rejected. Correct that row."
                    )
                    waiting.append((follower, first))
