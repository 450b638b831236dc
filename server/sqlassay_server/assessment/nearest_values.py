"""What a column really holds, nearest to what a condition looks for in vain."""

import re
from difflib import get_close_matches

from sqlassay_server.assessment.probe import Probe
from sqlassay_server.assessment.values import shown, values_of
from sqlassay_server.assessment.wording import listed
from sqlassay_server.model.table import Kind
from sqlassay_server.sql.dialects import dialect_named
from sqlassay_server.sql.query.conditions import Condition
from sqlassay_server.sql.query.lineage import Field

RANGES = ("<", "<=", ">", ">=", "BETWEEN")

_MOST_CANDIDATES = 50
_FEW_VALUES = 4
_LONGEST_COMPARED = 100
_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]+)?")
_NUMERIC_TYPE = re.compile(r"int(?!erval)|dec|num|real|floa|doub", re.IGNORECASE)
_TIME_TYPE = re.compile(r"date|time", re.IGNORECASE)


def real_values(field: Field, condition: Condition, probe: Probe) -> str:
    """Takes one query. Empty if no value is near."""
    column = field.quoted(probe.dialect)
    rows = f"FROM {field.table} WHERE {column} IS NOT NULL"
    literal = _literal(condition)
    is_numeric, is_time = _NUMERIC_TYPE.search(field.type), _TIME_TYPE.search(field.type)
    if condition.operator in RANGES or is_time:
        table = probe.attempt(f"SELECT min({column}), max({column}) {rows}", 1)
        if not table or not table.data.column(0)[0].is_valid:
            return ""
        return f"its values run from {shown(table, 0, 0)} to {shown(table, 1, 0)}"
    if literal is None:
        return ""
    if is_numeric and _NUMBER.fullmatch(literal):
        table = probe.attempt(
            f"SELECT {column} {rows} ORDER BY abs({column} - ({literal})), 1 LIMIT 1", 1
        )
        is_number = table and table.data.num_rows and table.columns[0].kind is Kind.NUMBER
        return f"the nearest value is {shown(table, 0, 0)}" if table and is_number else ""
    wanted = literal.strip("%" if "LIKE" in condition.operator else "")
    return _nearest_text(column, rows, _folded(wanted), probe)


def _nearest_text(column: str, rows: str, wanted: str, probe: Probe) -> str:
    """The engine picks the likely values, since a column may have millions."""
    text_type = dialect_named(probe.dialect).text_type
    text = f"lower(replace(CAST({column} AS {text_type}), ' ', ''))"
    pieces = [wanted[start : start + 3] for start in range(0, max(len(wanted) - 2, 1), 2)][:8]
    shares = " + ".join(
        f"CASE WHEN {text} LIKE '%{_wild(piece)}%' THEN 1 ELSE 0 END" for piece in pieces
    )
    is_equal = f"CASE WHEN {text} LIKE '{_wild(wanted)}' THEN 0 ELSE 1 END"
    order = f"{is_equal}, {shares} DESC, abs(length({text}) - {len(wanted)}), 1"
    sql = f"SELECT {column} {rows} GROUP BY {column} ORDER BY {order} LIMIT {_MOST_CANDIDATES}"
    table = probe.attempt(sql, _MOST_CANDIDATES)
    if not table or not table.data.num_rows:
        return ""
    places: dict[str, int] = {}
    for place, value in enumerate(values_of(table, 0)):
        places.setdefault(_folded(str(value)), place)
    near = [wanted] if wanted in places else get_close_matches(wanted, places, 1, 0.7)
    if near := near or [each for each in places if len(wanted) > 2 and wanted in each]:
        return f"the nearest value is {shown(table, 0, places[near[0]])}"
    if (size := table.data.num_rows) <= _FEW_VALUES and not table.truncated:
        values = listed(sorted(shown(table, 0, row) for row in range(size)))
        return f"its only {'value is' if size == 1 else 'values are'} {values}"
    return ""


def _literal(condition: Condition) -> str | None:
    """The only value of `= x`, or the first of `IN (x, y)`."""
    node = condition.right[0].node if condition.right else None
    if node and node.is_string:
        return node.name
    return node.sql() if node and _NUMBER.fullmatch(node.sql()) else None


def _folded(text: str) -> str:
    return text[:_LONGEST_COMPARED].replace(" ", "").lower()


def _wild(piece: str) -> str:
    """Engines differ on escapes, and on the case of letters beyond ASCII."""
    return re.sub(r"[^ -~]|[\\%']", "_", piece)
