"""A counter-example: a few rows, and what each query gives on them."""

from collections.abc import Iterator

from rich.text import Text

from sqlassay.v1.results_pb2 import LiteralTable, Result
from sqlassay_tui.text.lines import block, fit, line
from sqlassay_tui.text.result_text import counter_example_of
from sqlassay_tui.text.sql import sql_text

_INDENT = "  "


def describe(result: Result, width: int) -> list[Text]:
    example = counter_example_of(result)
    if example is None:
        return [block(result.counter_example_search or "None was found, which is no proof.")]
    said = next(doubt.detail for doubt in result.doubts if doubt.HasField("counter_example"))
    paragraphs = [block(result.question, "strong"), block(said, "review")]
    for table in example.tables:
        paragraphs += [Text(), line(f"Table {table.name}", "key"), *_grid(table, width)]
    for title, tone, table in (
        ("The model gives", "bad", example.generated),
        ("The expected SQL gives", "good", example.expected),
    ):
        paragraphs += [Text(), line(title, tone), *_grid(table, width)]
    for title, sql in (
        ("Model SQL", result.generated_sql),
        ("Expected SQL", result.expected_sql[result.expected_index]),
    ):
        paragraphs += [Text(), line(title, "heading"), sql_text(sql)]
    return paragraphs


def _grid(table: LiteralTable, width: int) -> Iterator[Text]:
    """Columns that do not fit go below the others, so that no value is cut."""
    if not table.rows:
        yield line(f"{_INDENT}no rows", "null")
        return
    lines = [Text() for _ in range(len(table.rows) + 1)]
    for place, name in enumerate(table.columns):
        values = (row.cells[place] for row in table.rows)
        cells = [line(name, "heading"), *(line(v, "null" * (v == "NULL")) for v in values)]
        widest = max(cell.cell_len for cell in cells)
        if lines[0] and lines[0].cell_len + len(_INDENT) + widest > width:
            yield from lines
            lines = [Text() for _ in lines]
        for text, cell in zip(lines, cells, strict=True):
            text.append(_INDENT).append(fit(cell, widest))
    yield from lines
