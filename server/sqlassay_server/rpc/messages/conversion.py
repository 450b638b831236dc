"""Records to protobuf messages and back, by the names of their fields.

A field that has one name in both needs no code. A caller spells out only what is named or shaped
differently.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.struct_pb2 import Struct

from sqlassay.documents import settings_document

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Sent = TypeVar("Sent", bound=Message)
Record = TypeVar("Record", bound="DataclassInstance")
Conversion = Callable[[Any], object]

_EPOCH, _SECOND = datetime.fromtimestamp(0, UTC), timedelta(seconds=1)


def message_of(kind: type[Sent], *records: object, **given: object) -> Sent:
    """A message whose fields are given, or else taken from the first record that has each.

    Enums, times and nested records are converted. None leaves a field unset.
    """
    return kind(**_values(kind.DESCRIPTOR, records, given))


def record_of(kind: type[Record], message: Message, **given: object) -> Record:
    """A record whose fields are given, or else the message's. An unset one keeps its default."""
    sent = {field.name for field, _ in message.ListFields()}
    for field in fields(kind):
        is_needed = field.default is MISSING and field.default_factory is MISSING
        if field.name not in given and (field.name in sent or is_needed):
            given[field.name] = _received(getattr(message, field.name), field.type)
    return kind(**given)


def overrides_in(message: Message) -> dict[str, Any]:
    """The fields that are set, of a message such as a policy."""
    return {field.name: value for field, value in message.ListFields()}


def _values(message: Any, records: Sequence[object], given: Mapping[str, object]) -> dict[str, Any]:
    holders = _holders(message, *map(type, records))
    values = {name: getattr(records[place], name) for name, place in holders}
    values.update(given)
    for name, convert in _conversions(message):
        if value := values.get(name):
            values[name] = convert(value)
    return values


@cache
def _holders(message: Descriptor, *kinds: type) -> list[tuple[str, int]]:
    """Each field that one of the records has, with the place of the first that does."""
    places: dict[str, int] = {}
    for place, kind in enumerate(kinds):
        for name in {*dir(kind), *getattr(kind, "__dataclass_fields__", ())}:
            places.setdefault(name, place)
    return [(name, places[name]) for name in message.fields_by_name if name in places]


@cache
def _conversions(message: Descriptor) -> list[tuple[str, Conversion]]:
    found = ((field.name, _conversion(field)) for field in message.fields)
    return [(name, convert) for name, convert in found if convert]


def _conversion(field: FieldDescriptor) -> Conversion | None:
    """None for a field that takes a record's value as it is."""
    convert: Conversion
    if enum := field.enum_type:
        convert = cache(partial(_enum_name, enum.values[0].name.removesuffix("UNSPECIFIED")))
    elif field.message_type and not field.message_type.GetOptions().map_entry:
        convert = partial(_nested, field.message_type)
    else:
        return None
    return (lambda items: list(map(convert, items))) if field.is_repeated else convert


def _enum_name(prefix: str, member: Enum) -> str:
    return prefix + member.name


def _nested(message: Descriptor, value: object) -> object:
    if isinstance(value, (Message, dict)):
        return value
    if isinstance(value, datetime):
        # Protobuf's own conversion takes several times as long, and each event has a time.
        return {"seconds": (value - _EPOCH) // _SECOND, "nanos": value.microsecond * 1000}
    if isinstance(value, tuple):
        # A list of lists needs a message around each inner one.
        return {message.fields[0].name: value}
    return _values(message, [value], {})


def _received(value: Any, kind: Any) -> object:
    if isinstance(value, Struct):
        return settings_document(value)
    if isinstance(value, Message):
        record: Any = next(filter(is_dataclass, (kind, *get_args(kind))), None)
        return record_of(record, value) if record else overrides_in(value)
    if isinstance(value, Mapping):
        return {key: _received(value[key], get_args(kind)[1]) for key in sorted(value)}
    if isinstance(value, str | bytes | int | float):
        return value
    return tuple(_received(each, get_args(kind)[0]) for each in value)
