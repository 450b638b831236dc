"""Results that were cut at the size limit are compared where they are, in the warehouse."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from sqlassay_server.assessment.grade_rules import Evidence
from sqlassay_server.model.comparison import Comparison
from sqlassay_server.model.errors import AssayError
from sqlassay_server.model.grade import Grade
from sqlassay_server.model.table import Table
from sqlassay_server.workers.protocol import FatalStep, Target
from sqlassay_server.workers.session import Session

_OWN_WORK_SECONDS = 120
# These only claim a dialect. Their engine, its time zone and its driver's types are not known.
_ANY_ENGINE = ("adbc:", "flightsql:")
_MOST_ROWS, _MOST_BYTES = 10_000, 16 * 1024 * 1024

log = logging.getLogger(__name__)


def settle_in_warehouse(
    session: Session, target: Target, queries: Sequence[str], sql: str, evidence: Evidence
) -> tuple[Grade, Sequence[Comparison]] | None:
    """For a `too_large` grade: the grade, and a comparison for each expected query."""
    if target.uri.startswith(_ANY_ENGINE):
        return None
    # Not at the top, since most workers never need it or sqlglot.
    from sqlassay_server.assessment.warehouse_grade import settle
    from sqlassay_server.matching.in_warehouse import Unsettled

    limits = replace(target.limits, max_rows=_MOST_ROWS, max_bytes=_MOST_BYTES)
    for_counts = replace(target, limits=limits)
    steps = (f"in the warehouse {number}" for number in count())

    def run(query: str) -> Table:
        try:
            return session.query(for_counts, query, next(steps))
        except AssayError as error:
            # Even an outage: if this query causes it, a retry would never get past the case.
            raise Unsettled(str(error)) from error
        finally:
            session.step(next(steps), _OWN_WORK_SECONDS)

    try:
        session.step(next(steps), _OWN_WORK_SECONDS)
        work = partial(settle, run, target.dialect, queries, sql, evidence)
        return session.on_one_snapshot(target, work)[0]
    except (Unsettled, FatalStep, AssayError) as why:
        log.warning("A large result was not settled in the warehouse: %s", why)
    except Exception:
        # A fault here must not cost an answer the grade that it has.
        log.exception("A large result was not settled in the warehouse")
    return None
