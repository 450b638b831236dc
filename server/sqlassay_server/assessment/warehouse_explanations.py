"""What a match overlooked, and the line that tells a person why a result got its grade."""

from dataclasses import replace

from sqlassay_server.matching import compare
from sqlassay_server.matching.cell_wording import count, precision, quoted_name
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.in_warehouse.inputs import Links
from sqlassay_server.matching.in_warehouse.remote_diff import first_rows
from sqlassay_server.matching.in_warehouse.remote_match import have_one_name
from sqlassay_server.matching.in_warehouse.remote_results import Results
from sqlassay_server.model.comparison import ComparisonSummary
from sqlassay_server.model.grade import Allowance
from sqlassay_server.model.policy import Policy

_WHERE = "compared in the warehouse"


def allowances(results: Results, links: Links) -> tuple[Allowance, ...]:
    """Another order, or other repeats, only as far as the first rows and the counts show them."""
    pairing = tuple(link.generated for link in links)
    kinds = [results.kinds(*link[:2]) for link in links if link.rule is not Rule.APART]
    needed = {
        Allowance.COLUMN_NAMES: not all(have_one_name(results, link) for link in links),
        Allowance.COLUMN_ORDER: list(pairing) != sorted(pairing),
        Allowance.ROW_ORDER: _start_differently(results, pairing),
        Allowance.EXTRA_COLUMNS: len(results.generated.columns) > len(links),
        Allowance.ROUNDING: any(link.rule is Rule.ROUNDED for link in links),
        Allowance.TYPES: any(one is not other for one, other in kinds),
        Allowance.DUPLICATES: len(set(results.row_counts)) > 1,
    }
    return tuple(allowance for allowance, is_needed in needed.items() if is_needed)


def of_match(results: Results, needed: tuple[Allowance, ...]) -> str:
    spare = len(results.generated.columns) - len(results.expected.columns)
    phrases = {
        Allowance.ROW_ORDER: "in another order",
        Allowance.DUPLICATES: "duplicates aside",
        Allowance.ROUNDING: f"to {precision(results.policy)}",
        Allowance.TYPES: "in other types",
        Allowance.COLUMN_ORDER: "columns reordered",
        Allowance.EXTRA_COLUMNS: count(spare, "extra column"),
    }
    parts = ["same rows", *(text for key, text in phrases.items() if key in needed)]
    return f"{', '.join(parts)}; {_WHERE}"


def of_miss(summary: ComparisonSummary, policy: Policy) -> str:
    expected = summary.expected.columns
    spare = len(summary.generated.columns) - len(expected)
    if spare > 0 and policy.extra_columns == "forbid":
        return f"{count(spare, 'extra column')}, where none is allowed"
    if None in summary.pairing:
        return f"no column stands for {quoted_name(expected[summary.pairing.index(None)].name)}"
    counts = {
        "changed": summary.changed_rows,
        "missing": summary.missing_rows,
        "extra": summary.extra_rows,
        "the same": summary.same_rows,
    }
    (first, number), *others = [(word, n) for word, n in counts.items() if n]
    parts = [f"{count(number, 'row')} {first}", *(f"{n:,} {word}" for word, n in others)]
    return f"{', '.join(parts)}; {_WHERE}"


def _start_differently(results: Results, pairing: tuple[int, ...]) -> bool:
    heads = [first_rows(results.expected), first_rows(results.generated)]
    shared = min(head.data.num_rows for head in heads)
    if not shared or results.policy.duplicates == "ignore":
        return False
    expected, generated = (first_rows(head, shared) for head in heads)
    in_order = replace(results.policy, row_order="require")
    return compare(expected, generated, in_order, pairing).summary.same_rows < shared
