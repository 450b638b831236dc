"""Doubts a match in which a query keeps some rows of a tie and drops others."""

from sqlassay_server.assessment.cut_ties import TIE_AT_LIMIT, first_cut_tie
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.assessment.wording import ANSWER, EXPECTED
from sqlassay_server.model.grade import Doubt
from sqlassay_server.model.table import Table


def tie_at_limit(pair: Pair, probe: Probe) -> Doubt | None:
    if not isinstance(pair.generated, Table) or not pair.expected.data.num_rows:
        return None
    found = first_cut_tie(EXPECTED, pair.expected_sql, pair.expected, probe) or first_cut_tie(
        ANSWER, pair.generated_sql, pair.generated, probe, pair.grade.pairing
    )
    return Doubt(TIE_AT_LIMIT, found) if found else None
