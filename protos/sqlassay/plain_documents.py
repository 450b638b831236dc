"""Any message as JSON, field by field. `documents` builds on it, and is what callers import."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.message import Message
from google.protobuf.struct_pb2 import ListValue, Struct

Document = dict[str, Any]


def plain_document(message: Message) -> Document:
    """Every field of a message, and null for one that is unset."""
    return {field.name: plain_field(message, field.name) for field in message.DESCRIPTOR.fields}


def plain_field(message: Message, name: str) -> Any:
    field, value = message.DESCRIPTOR.fields_by_name[name], getattr(message, name)
    if field.has_presence and not message.HasField(name):
        return None
    if isinstance(value, Mapping):
        return dict(sorted(value.items()))
    return [_plain(field, each) for each in value] if field.is_repeated else _plain(field, value)


def _plain(field: Any, value: Any) -> Any:
    if enum := field.enum_type:
        prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
        known = enum.values_by_number.get(value, enum.values[0])
        return known.name.removeprefix(prefix) if value else None
    return plain_document(value) if isinstance(value, Message) else value


def settings_document(settings: Struct) -> Document:
    return {key: _setting(settings[key]) for key in sorted(settings.fields)}


def _setting(value: object) -> object:
    if isinstance(value, Struct):
        return settings_document(value)
    if isinstance(value, ListValue):
        return [_setting(each) for each in value.items()]
    # A Struct holds every number as a double, and an endpoint may refuse `"seed": 7.0`.
    return int(value) if isinstance(value, float) and value.is_integer() else value
