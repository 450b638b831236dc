"""Grading settings as form fields, for a product and for a case."""

from sqlassay.v1.common_pb2 import Policy
from sqlassay_tui.dialogs.form import Field, Values
from sqlassay_tui.shell import InputError

_UNSET = "default"
_YES_NO = {"no": False, "yes": True}
_MOST = 12
# Each with its label, its least value, and what an empty field says.
_NUMBERS = {
    "significant_digits": ("Digits", 1, "significant digits to compare, 1-12"),
    "decimals": ("Decimals", 0, "decimal places to compare instead, 0-12"),
}
_CHOICES: dict[str, tuple[str, dict[str, str] | dict[str, bool]]] = {
    "extra_columns": ("Extra columns", {"allow": "allow", "forbid": "forbid"}),
    "row_order": ("Row order", {"ignore": "ignore", "require": "require"}),
    "duplicates": ("Duplicates", {"count": "count", "ignore": "ignore"}),
    "expects_empty": ("Empty is right", _YES_NO),
    "strict": ("Review doubts", _YES_NO),
    "counter_examples": ("Counter-examples", _YES_NO),
    "rulings": ("Rulings", _YES_NO),
    "check_replies": ("Check replies", _YES_NO),
}


def policy_fields(policy: Policy) -> list[Field]:
    given = {field.name: value for field, value in policy.ListFields()}
    fields = [
        Field(name, label, str(given.get(name, "")), example)
        for name, (label, _, example) in _NUMBERS.items()
    ]
    for name, (label, words) in _CHOICES.items():
        word = next((word for word in words if words[word] == given.get(name)), _UNSET)
        fields.append(Field(name, label, word, options=[_UNSET, *words]))
    return fields


def policy_from(values: Values, before: Policy) -> Policy:
    """Keeps the settings that the form has no field for."""
    in_form = (*_NUMBERS, *_CHOICES)
    policy = Policy(**{f.name: value for f, value in before.ListFields() if f.name not in in_form})
    for name, (label, least, _) in _NUMBERS.items():
        if number := values[name]:
            if not (number.isdecimal() and least <= int(number) <= _MOST):
                raise InputError(f"{label} must be a whole number from {least} to {_MOST}.")
            setattr(policy, name, int(number))
    for name, (_, words) in _CHOICES.items():
        if values[name] != _UNSET:
            setattr(policy, name, words[values[name]])
    return policy


def policy_words(policy: Policy) -> list[str]:
    return [f"{field.name}: {str(value).lower()}" for field, value in policy.ListFields()]
