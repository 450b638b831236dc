"""How each Spark type is fetched. Spark converts those that Arrow cannot carry whole."""

from collections.abc import Iterator
from typing import Any

from sqlassay_server.model.table import Kind
from sqlassay_server.warehouses.values.column import Fetch, spelled_as
from sqlassay_server.warehouses.values.from_arrow import clean_column, clean_json
from sqlassay_server.warehouses.values.times import spell_interval

_months = spelled_as(Kind.INTERVAL, lambda months: spell_interval(months, 0, 0))
_AS_JSON = Fetch("to_json({}, map('ignoreNullFields', 'false', 'timeZone', 'UTC'))", clean_json)
_SPECIAL = {
    "variant": Fetch("to_json({}, map('timeZone', 'UTC'))", clean_json),
    "year_month_interval": Fetch("CAST(CAST({} AS INTERVAL MONTH) AS INT)", _months),
}


def fetch_for(spark_type: Any) -> Fetch:
    own, *inner = _kinds(spark_type)
    if any(kind in _SPECIAL for kind in inner):
        return _AS_JSON
    return _SPECIAL.get(own, Fetch("{}", clean_column))


def _kinds(spark_type: Any) -> Iterator[str]:
    """Its own, then that of each type inside it."""
    kind = spark_type.WhichOneof("kind")
    yield kind
    if kind == "array":
        yield from _kinds(spark_type.array.element_type)
    elif kind == "map":
        yield from (*_kinds(spark_type.map.key_type), *_kinds(spark_type.map.value_type))
    elif kind == "struct":
        for field in spark_type.struct.fields:
            yield from _kinds(field.data_type)
