"""The strength of the cases of one audit, and of all of them together."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from sqlassay_server.jobs.databases import Databases
from sqlassay_server.model.case import Case
from sqlassay_server.model.strength import Strength


class StrengthCheck:
    """Cases with the same SQL and settings are tried once, and count once. Threads may share it."""

    def __init__(self, cases: Sequence[Case], databases: Databases) -> None:
        self._databases = databases
        self._alike: dict[Hashable, list[Case]] = defaultdict(list)
        for case in cases:
            self._alike[_key(case)].append(case)
        self._locks = {key: threading.Lock() for key in self._alike}
        self._by_question: dict[Hashable, dict[str, Strength]] = {}

    def of(self, case: Case) -> Strength:
        if not case.expected_sql:
            return Strength(note="it has no expected SQL")
        with self._locks[key := _key(case)]:
            if key not in self._by_question:
                questions = list(dict.fromkeys(each.question for each in self._alike[key]))
                self._by_question[key] = self._databases.strength(case, questions)
        strength, redact = self._by_question[key][case.question], self._databases.environment.redact
        findings = (replace(each, detail=redact(each.detail)) for each in strength.findings)
        return replace(strength, findings=tuple(findings))

    def counts(self, case: Case) -> bool:
        """Whether it is the one of its like that counts towards the suite's share."""
        return case is self._alike[_key(case)][0]


def _key(case: Case) -> Hashable:
    return case.database, case.expected_sql, case.as_of, frozenset(case.policy.items())
