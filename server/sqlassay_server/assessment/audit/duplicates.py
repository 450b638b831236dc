"""Cases that ask the same question of the same database, turn and variables."""

from collections.abc import Iterable

from sqlassay_server.model.case import Case, plain_question
from sqlassay_server.model.finding import Finding
from sqlassay_server.sql.text.fingerprint.sql_fingerprint import sql_fingerprint

DUPLICATE = "duplicate"


def duplicate_questions(cases: Iterable[Case], dialect: str = "sqlite") -> dict[str, Finding]:
    """A finding for every case of each such set. `dialect` says how to read their SQL."""
    asking: dict[tuple[object, ...], list[Case]] = {}
    for case in cases:
        setting = case.database, case.follows, frozenset(case.variables.items())
        key = *setting, plain_question(case.question), plain_question(case.context)
        asking.setdefault(key, []).append(case)
    findings: dict[str, Finding] = {}
    for alike in asking.values():
        if len(alike) > 1:
            findings.update(_findings(alike, dialect))
    return findings


def _findings(alike: list[Case], dialect: str) -> Iterable[tuple[str, Finding]]:
    expects = [{sql_fingerprint(sql, dialect) for sql in case.expected_sql} for case in alike]
    dissenter = next((place for place, each in enumerate(expects) if each != expects[0]), None)
    more = f" {len(alike):,} cases ask it in all." if len(alike) > 2 else ""
    for place, case in enumerate(alike):
        if dissenter is None:
            other, how = alike[0 if place else 1], ""
        else:
            other = alike[dissenter if expects[place] == expects[0] else 0]
            how = ", with other expected SQL"
        yield case.id, Finding(DUPLICATE, f"Case {other.id} asks the same question{how}.{more}")
