"""What is said of two compared tables, and of one pair of their rows."""

from collections.abc import Sequence

from rich.text import Text

from sqlassay.v1.common_pb2 import TablePage
from sqlassay.v1.results_pb2 import Comparison, Result
from sqlassay_tui.state.comparisons import Compared, ComparedColumn, ComparedRow, columns_of
from sqlassay_tui.text import times
from sqlassay_tui.text.cells import Cell, off_by, spelled
from sqlassay_tui.text.lines import block, joined, labelled, line
from sqlassay_tui.text.shortening import shortened
from sqlassay_tui.text.whole_answer import expectation
from sqlassay_tui.wording import counted

_SIDES = ("model", "expected")
_SHORTEST_ENTRY = 3


def size_text(page: TablePage) -> str:
    rows = f"{'over ' * page.truncated}{counted(page.row_count, 'row')}"
    return f"{rows}, {times.duration(page.seconds)}"


def counts_text(comparison: Comparison, *, with_same: bool) -> str:
    counts = {
        "changed": comparison.changed_rows,
        "missing": comparison.missing_rows,
        "extra": comparison.extra_rows,
        "same": comparison.same_rows,
    }
    told = (word for word in counts if counts[word] and (with_same or word != "same"))
    text = ", ".join(f"{counts[word]:,} {word}" for word in told)
    if comparison.kept_rows < sum(counts.values()):
        text += f"; {comparison.kept_rows:,} kept to show"
    return text


def table_notes(result: Result, compared: Compared, execute_key: str) -> tuple[Text, Text]:
    """What to say in place of the model's rows and of the expected rows, where there are none."""
    comparison = compared.comparison
    if compared.error:
        return block(compared.error, "bad"), Text()
    if comparison.expired:
        advice = f"{execute_key} executes both queries again. The grade stays."
        return line("These tables have expired.", "review"), line(advice, "muted")
    model = _note(result.generated_sql, comparison.generated_error, comparison.generated)
    expected = _note("".join(result.expected_sql), comparison.expected_error, comparison.expected)
    if result.expects:
        expected = line(f"  None: it expects {expectation(result.expects)}.", "muted")
    return model, expected


def _note(sql: str, error: str, page: TablePage) -> Text:
    if error:
        return block(error, "bad")
    if page.row_count:
        return Text()
    return line(
        "  No rows." if page.columns else "  Not executed." if sql else "  No SQL.", "muted"
    )


def absence_note(comparison: Comparison, side: int, *, are_equal_hidden: bool) -> Text:
    """Where a side's rows are, while all those in view are rows that only the other side has."""
    above = comparison.changed_rows + (comparison.extra_rows, comparison.missing_rows)[side]
    differing = comparison.changed_rows + comparison.extra_rows + comparison.missing_rows
    equal = counted(comparison.same_rows, "equal row")
    where = f"↓ {equal} below" if comparison.kept_rows > differing else f"{equal}, not kept"
    parts = [
        f"↑ {counted(above, 'row')} above" * bool(above),
        (f"{equal} hidden" if are_equal_hidden else where) * bool(comparison.same_rows),
    ]
    return line("  " + ", ".join(filter(None, parts)), "review")


def gap_text(row: ComparedRow, place: int, column: ComparedColumn) -> str:
    """By how much a number differs. Empty for any other cell."""
    ours, theirs = column.indexes
    if ours is None or theirs is None or not (column.is_number and place in row.differing):
        return ""
    return off_by(row.generated[ours], row.expected[theirs])


def legend(
    columns: Sequence[ComparedColumn], row: ComparedRow | None, current: int | None, width: int
) -> Text:
    """Names the columns that differ, around the `current` one, with how far off `row` is."""
    places = [place for place, column in enumerate(columns) if not column.is_equal]
    places.sort(key=lambda place: not columns[place].differs)
    verb = "differs" if len(places) == 1 else "differ"
    head = line(f"{len(places):,} of {counted(len(columns), 'column')} {verb}: ", "muted")
    names = shortened(frozenset(line(column.name).plain for column in columns), width // 3)

    def entry(place: int, *, with_gap: bool) -> Text:
        column = columns[place]
        name = line(names[line(column.name).plain], "bad" if column.is_missing else "review")
        name.stylize("strong" if place == current else "review")
        gap = gap_text(row, place, column) if row and with_gap else ""
        state = " (missing)" * column.is_missing + " (extra)" * column.is_extra
        return name + line(state, "muted") + line(f" off by {gap}" * bool(gap))

    if len(places) <= width // _SHORTEST_ENTRY:
        whole = head + joined([entry(place, with_gap=True) for place in places], ", ")
        if whole.cell_len <= width:
            return whole

    def listed(start: int, stop: int) -> Text:
        entries = [entry(place, with_gap=place == current) for place in places[start:stop]]
        more = line(f"+{len(places) - stop:,}" * (stop < len(places)), "muted")
        return head + joined([line("…" * bool(start), "muted"), *entries, more], ", ")

    start = places.index(current) if current in places else 0
    stop = start + 1
    if listed(start, stop).cell_len > width:
        # A number is shown whole or not at all.
        alone = entry(places[start], with_gap=True)
        return alone if alone.cell_len <= width else head + entry(places[start], with_gap=False)
    while start and listed(start - 1, stop).cell_len <= width:
        start -= 1
    while stop < len(places) and listed(start, stop + 1).cell_len <= width:
        stop += 1
    return listed(start, stop)


def row_details(comparison: Comparison, row: ComparedRow) -> list[Text]:
    """Every value in full: the key, then what differs, then the rest."""
    sections: dict[str, list[Text]] = {"key": [], "differs": [], "alone": [], "rest": []}
    for place, column in enumerate(columns_of(comparison)):
        cells = {
            label: cells[index]
            for label, cells, index in zip(_SIDES, row.sides, column.indexes, strict=True)
            if cells and index is not None
        }
        if not cells:
            continue
        differs = place in row.differing
        heading = line(" = ".join(dict.fromkeys(filter(None, column.names))), "strong")
        heading.append("  ~ differs" * differs, "review")
        heading.append("  missing" * column.is_missing + "  extra" * column.is_extra, "bad")
        if len(cells) == len(_SIDES) and len(set(cells.values())) == 1 and not differs:
            cells = {"both": cells[_SIDES[0]]}
        values = [labelled(f"  {label:8}", _whole(cell)) for label, cell in cells.items()]
        if gap := gap_text(row, place, column):
            values.append(labelled("  off by  ", gap))
        is_alone = column.is_missing or column.is_extra
        section = "differs" if differs else "alone" if is_alone else "rest"
        sections["key" if column.is_key else section] += [heading, *values]
    note = [] if row.is_pair else [line("No row of the other result pairs with this.", "muted")]
    first = [*note, *sections["key"], *sections["differs"], *sections["alone"]]
    return [*first, *[Text()] * bool(first and sections["rest"]), *sections["rest"]]


def _whole(cell: Cell) -> Text:
    return line("NULL", "null") if cell is None else block(spelled(cell))
