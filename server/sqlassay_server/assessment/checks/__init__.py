"""The checks that may doubt a match, one file each."""

import re
from collections.abc import Callable

from sqlassay_server.assessment.checks import order_differs, tie_at_limit
from sqlassay_server.assessment.probe import Pair, Probe
from sqlassay_server.model.grade import Doubt

# In the order in which their doubts are shown, after those that the match itself raised.
CHECKS: tuple[Callable[[Pair, Probe], Doubt | None], ...] = (
    order_differs.order_differs,
    tie_at_limit.tie_at_limit,
)
# No check doubts a match without one of these. Under `strict`, a match with one is not settled in
# the warehouse, where no check runs.
WORDS_OF_DOUBT = re.compile(r"\b(?:ORDER|LIMIT|FETCH|OFFSET|ROW_NUMBER|NTILE|DISTINCT ON)\b")
