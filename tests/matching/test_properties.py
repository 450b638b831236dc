import math
import os
import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlassay_server.assessment.grade_rules import Evidence, grade
from sqlassay_server.matching import compare
from sqlassay_server.matching.equality import Rule
from sqlassay_server.matching.large_cells import SeriesCells
from sqlassay_server.matching.small_vectors import ListCells
from sqlassay_server.model.grade import Allowance, Verdict
from sqlassay_server.model.policy import Decimals, Policy
from sqlassay_server.model.table import Kind
from tests.matching import brute_force
from tests.matching.tables import PATHS, graded, on_path, outcome_of, table

examples = settings(max_examples=int(os.environ.get("SQLASSAY_TEST_EXAMPLES", 60)))

# Few values, most of them equal or nearly equal to one of another type, so that matches are common.
DECIMALS = [Decimal(text) for text in ("0", "1", "2.5", "1.2345", "1.235", "10001", "10004")]
POOLS = [
    (Kind.NUMBER, pa.int64(), [0, 1, -1, -2, 10001, 10004, 2**63 - 1]),
    (Kind.NUMBER, pa.bool_(), [False, True]),
    (Kind.NUMBER, pa.float64(), [-0.0, 1.0, 2.5, 1.2345, 1.2346, 10001.0, 10002.5, math.nan]),
    (Kind.NUMBER, pa.float32(), [0.0, 1.0, 2.5, 1.2345, 1.235, 10004.0, math.inf]),
    (Kind.NUMBER, pa.decimal128(20, 4), DECIMALS),
    (Kind.NUMBER, pa.string(), ["0", "1.0", "2.50", "1.23451", "10003", "NaN", "Infinity"]),
    (Kind.TEXT, pa.string(), ["0", "1", "2.50", "1.2345", "01", "", "NaN"]),
    (Kind.TEXT, pa.string(), ["1970-01-01", "1970-01-02T00:00:00Z", "1970-01-02 02:00+02", "a"]),
    (Kind.INSTANT, pa.date32(), [date(1970, 1, 1), date(1970, 1, 2), date(1969, 12, 31)]),
    (Kind.INSTANT, pa.timestamp("us", "UTC"), [datetime(1970, 1, n, tzinfo=UTC) for n in (1, 2)]),
    (Kind.NESTED, pa.string(), ["0", "1", "2.5", "[1]", '"01"', '"1970-01-01"']),
    (Kind.BYTES, pa.binary(), [b"0", b"1", b""]),
    (Kind.NULL, pa.null(), [None]),
]
RESPELLED = [
    (Kind.NUMBER, pa.string(), ["1.0", "1.00", "1"]),
    (Kind.NUMBER, pa.float64(), [0.0, -0.0, math.nan, -math.nan]),
    (Kind.INSTANT, pa.string(), ["1970-01-01", "1970-01-01T00:00:00"]),
]
# At each place these round alike, but for the text, which is never rounded.
ALIKE = [
    (Kind.NUMBER, pa.int64(), [10001, 10002, 1, 0, 12345]),
    (Kind.NUMBER, pa.float64(), [10002.0, 10001.0, 1.00001, -0.0, 12349.5]),
    (Kind.NUMBER, pa.float32(), [10001.0, 10002.5, 0.99995, 0.0, 12345.0]),
    (Kind.NUMBER, pa.decimal128(9, 1), [Decimal(n) for n in ("10001.5", "10002", 1, 0, 12350)]),
    (Kind.TEXT, pa.string(), ["10001", "10002.0", "1", "0", "12345"]),
]

policies = st.builds(
    Policy,
    significant_digits=st.sampled_from([4, 4, 1, 2, 7, 11, 12]),
    decimals=st.sampled_from([None] * 6 + [0, 2, 3]),
    extra_columns=st.sampled_from(["allow", "allow", "forbid"]),
    row_order=st.sampled_from(["ignore", "ignore", "require"]),
    duplicates=st.sampled_from(["count", "count", "ignore"]),
)
precisions = st.integers(1, 12) | st.builds(Decimals, st.integers(0, 12))
dice = st.integers(0, 2**32).map(random.Random)


def random_picks(die, rows):
    variety = die.choice([2, 3, 8])
    return [None if die.random() < 0.1 else die.randrange(variety) for _ in range(rows)]


def column_of(pool, picks):
    kind, arrow_type, values = pool
    picked = [None if pick is None else values[pick % len(values)] for pick in picks]
    return kind, pa.array(picked, arrow_type)


def random_columns(die, width, rows, pools=POOLS):
    pools = die.sample(pools, die.choice([1, 2, 5]))
    return [(die.choice(pools), random_picks(die, rows)) for _ in range(width)]


def build(columns):
    return table(*(column_of(*column) for column in columns))


def shuffled(die, columns, rows=True):
    order = list(range(len(columns[0][1])))
    if rows:
        die.shuffle(order)
    columns = [(pool, [picks[row] for row in order]) for pool, picks in columns]
    return die.sample(columns, len(columns))


def rounding_pools(die, digits):
    """Pools whose numbers, place by place, round alike or only just fail to."""
    mantissas = [10**digits - 1, 10 ** (digits - 1), die.randrange(10 ** (digits - 1), 10**digits)]
    units = [
        die.choice([1, -1]) * Decimal(10) ** die.choice([-9, -4, -1, 0, 1, 2]) for _ in range(4)
    ]
    centres = [(die.choice(mantissas), unit) for unit in units]

    def numbers():
        inside, edge = ["0", "0.1", "-0.04", "0.3", "0.4999"], ["0.5", "-0.5", "0.49999999999996"]
        offsets = (die.choice(edge if die.random() < 0.1 else inside) for _ in centres)
        return [(n + Decimal(off)) * unit for (n, unit), off in zip(centres, offsets, strict=True)]

    def noisy():
        return [float(n) * (1 + die.choice([0, 2e-16, -2e-16])) for n in numbers()]

    return [
        (Kind.NUMBER, pa.float64(), noisy()),
        (Kind.NUMBER, pa.float64(), noisy()),
        (Kind.NUMBER, pa.float32() if digits < 7 else pa.float64(), noisy()),
        (Kind.NUMBER, pa.decimal128(38, 23), numbers()),
        (Kind.NUMBER, pa.string(), [f"{n:f}" for n in numbers()]),
        *[(Kind.NUMBER, pa.int64(), list(map(int, numbers())))] * (min(map(abs, units)) >= 1),
    ]


def near_pair(die, policy):
    """An expected table, and a generated one that a few accidents made of it."""
    rows = die.randint(1, 6)
    pools = die.choice([POOLS, ALIKE, *[rounding_pools(die, policy.significant_digits)] * 2])
    expected = random_columns(die, die.randint(1, 3), rows, pools)
    generated = []
    for pool, picks in expected:
        accident, picks = die.random(), list(picks)
        if pools is not POOLS or die.random() < 0.2:
            pool = die.choice(pools)
        if accident < 0.1:
            die.shuffle(picks)
        elif accident < 0.3:
            picks = [pick and pick + (pick > 2 and die.random() < 0.5) for pick in picks]
        generated.append((pool, picks))
    for pool, picks in die.choices(expected, k=die.randint(0, 2)):
        generated.append((pool, die.sample(picks, rows)))
    if die.random() < 0.2:
        generated = [(pool, picks + picks[:1]) for pool, picks in generated]
    return build(expected), build(shuffled(die, generated, rows=die.random() < 0.6))


@examples
@given(dice, st.sampled_from(list(PATHS)))
def test_shuffled_rows_and_columns_always_match(die, path):
    rows = die.randint(1, 12)
    columns = random_columns(die, die.randint(1, 8), rows)
    extra = random_columns(die, die.randint(0, 3), rows)
    with on_path(path):
        result = graded(build(columns), build(shuffled(die, columns + extra)), strict=True)
    assert result.verdict is Verdict.GOOD


@examples
@given(dice, st.sampled_from(list(PATHS)))
def test_a_changed_cell_never_matches(die, path):
    rows = die.randint(1, 12)
    columns = random_columns(die, die.randint(1, 6), rows)
    expected = build(columns)
    (kind, arrow_type, _), picks = columns.pop()
    picks[die.randrange(rows)] = -1
    if pa.types.is_boolean(arrow_type) or pa.types.is_null(arrow_type):
        kind, arrow_type = Kind.NUMBER, pa.int64()
    novel = pa.array([777], pa.int32())
    novel = novel.cast(pa.string() if arrow_type == pa.binary() else pa.int32())
    novel = novel.cast(pa.int64() if pa.types.is_timestamp(arrow_type) else novel.type)
    (novel,) = novel.cast(arrow_type).to_pylist()
    old = expected.data.column(len(columns)).cast(arrow_type).to_pylist()
    values = [novel if pick == -1 else value for pick, value in zip(picks, old, strict=True)]
    columns.append(((kind, arrow_type, values), list(range(rows))))
    with on_path(path):
        assert graded(expected, build(shuffled(die, columns))).verdict is not Verdict.GOOD


@examples
@given(dice, policies, st.sampled_from(list(PATHS)))
def test_the_matcher_agrees_with_brute_force(die, policy, path):
    expected, generated = near_pair(die, policy)
    pairings = brute_force.matching_pairings(expected, generated, policy)
    with on_path(path):
        result = grade(Evidence((expected,), generated, policy=policy))
    assert (result.verdict is Verdict.GOOD) == bool(pairings)
    assert not pairings or result.pairing in pairings
    exact = [None] * len(expected.columns)
    if any(brute_force.rows_match(expected, generated, p, exact, policy) for p in pairings):
        assert not result.doubts


def test_the_near_pairs_often_turn_on_rounding():
    seen = Counter()
    for seed in range(300):
        policy = Policy(significant_digits=(4, 1, 12)[seed % 3])
        expected, generated = near_pair(random.Random(seed), policy)
        result = grade(Evidence((expected,), generated, policy=policy))
        coarser = replace(policy, significant_digits=max(1, policy.significant_digits - 1))
        is_good = grade(Evidence((expected,), generated, policy=coarser)).verdict is Verdict.GOOD
        seen["rounded"] += Allowance.ROUNDING in result.allowances
        seen["doubted"] += bool(result.doubts)
        seen["missed by a digit"] += is_good and result.verdict is not Verdict.GOOD
    assert seen >= Counter({"rounded": 50, "doubted": 10, "missed by a digit": 10})


@examples
@given(dice, policies)
def test_all_paths_give_the_same_grade_and_diff(die, policy):
    expected, generated = near_pair(die, policy)
    generated = replace(generated, truncated=die.random() < 0.1)
    answers = []
    for path in PATHS:
        with on_path(path):
            answers.append(outcome_of(Evidence((expected,), generated, policy=policy)))
    assert answers == answers[:1] * len(PATHS)


@examples
@given(dice, policies)
def test_the_short_cut_for_identical_values_changes_nothing(die, policy):
    rows = die.randint(1, 6)
    columns = random_columns(die, die.randint(1, 4), rows, POOLS + RESPELLED)
    order = die.choice([list(range(rows)), die.sample(range(rows), rows)])
    moved = [(pool, [picks[row] for row in order]) for pool, picks in columns]
    if die.random() < 0.3:
        die.shuffle(moved[0][1])
    evidence = Evidence((build(columns),), build(moved), policy=policy)
    with on_path("threaded"):
        short = outcome_of(evidence)
    assert short == outcome_of(evidence)


@examples
@given(dice, policies, st.booleans())
def test_the_diff_agrees_with_the_grade(die, policy, given_pairing):
    expected, generated = near_pair(die, policy)
    policy = replace(policy, extra_columns="allow")
    result = grade(Evidence((expected,), generated, policy=policy))
    comparison = compare(expected, generated, policy, result.pairing if given_pairing else ())
    summary = comparison.summary
    differences = summary.changed_rows + summary.missing_rows + summary.extra_rows
    assert (result.verdict is Verdict.GOOD) == (not differences and None not in summary.pairing)
    changed = [row for row in comparison.rows["differing_columns"].to_pylist() if row]
    assert len(changed) == summary.changed_rows
    if policy.duplicates == "count":
        for side, rows in (("expected_row", expected.data), ("generated_row", generated.data)):
            assert sorted(comparison.rows[side].drop_null().to_pylist()) == list(range(len(rows)))


@examples
@given(dice, policies, st.sampled_from(list(PATHS)))
def test_a_cut_result_is_a_miss_only_if_the_whole_one_is(die, policy, path):
    whole = near_pair(die, policy)
    expected, generated = (
        replace(side, data=side.data.slice(0, die.randrange(len(side.data))), truncated=True)
        if cut
        else side
        for side, cut in zip(whole, die.choice([(0, 1), (1, 0), (1, 1)]), strict=True)
    )
    with on_path(path):
        reason = grade(Evidence((expected,), generated, policy=policy)).reason
    matches = brute_force.matching_pairings(*whole, policy)
    assert reason in (["too_large"] if matches else ["too_large", "different_result"])


def numbers_near_an_edge(die, precision):
    """One value in each type, on or beside the point where rounding tips."""
    digits = die.randint(1, 17) if isinstance(precision, Decimals) else precision
    kept = die.choice([10**digits - 1, 10 ** (digits - 1), die.randrange(10**digits)])
    tail = die.choice(["5", "0", "4" + "9" * die.randint(1, 14) + die.choice(["", "4", "5", "6"])])
    exponent = die.choice([die.randint(-18, 2), 0, die.randint(-340, 280)])
    if isinstance(precision, Decimals) and die.random() < 0.9:
        kept, exponent = die.choice([kept, kept, 0]), -precision.places - len(tail)
    number = Decimal(f"{die.choice('+-')}{kept}{tail}e{exponent}")
    double = float(number)
    doubles = [double, math.nextafter(double, 0), math.nextafter(double, math.inf)]
    yield pa.array(doubles)
    # What it may round to, without which any key of its own would pass.
    ends = (Decimal(f"{n}e{exponent + len(tail)}").copy_sign(number) for n in (kept, kept + 1))
    yield pa.array([f"{end:f}" for end in ends])
    yield pa.array([f"{number:f}", *(f"{Decimal(repr(double)):f}" for double in doubles)])
    if -18 <= exponent <= 2:
        yield pa.array([number], pa.decimal128(38, max(0, -exponent)))
    if -18 <= exponent <= 0 and len(number.as_tuple().digits) <= 15:
        yield pa.array(
            [number], pa.decimal128(max(len(number.as_tuple().digits), -exponent), -exponent)
        )
    if exponent >= 0 and abs(number) < 2**63:
        yield pa.array([int(number)])
        # Many rows of few values are rounded by another route.
        yield pa.array([int(number), int(number) - 1, None] * 6)


@examples
@given(dice, precisions, st.sampled_from([Rule.NUMBER, Rule.ROUNDED, Rule.ROUNDED]))
def test_numbers_at_an_edge_are_equal_just_as_decimal_says(die, digits, rule):
    arrays = [array for _ in range(2) for array in numbers_near_an_edge(die, digits)]
    places = digits if rule is Rule.ROUNDED else None
    truth = [
        None if value is None else brute_force.read_number(value, array.type, places)
        for array in arrays
        for value in array.to_pylist()
    ]
    for cells in (ListCells, SeriesCells):
        vectors = [cells(Kind.NUMBER, pa.chunked_array([a])).keys(rule, digits) for a in arrays]
        keys = [key for vector in vectors for key in vector.head(len(vector))]
        assert [keys.index(key) for key in keys] == [truth.index(value) for value in truth]
