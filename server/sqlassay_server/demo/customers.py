"""The invented companies that buy from the shop."""

from datetime import date, timedelta
from typing import NamedTuple

from sqlassay_server.demo.dice import Dice


class Customer(NamedTuple):
    customer_id: int
    name: str
    segment: str
    country: str
    signed_up_on: date
    lead_source: str | None


_COUNT = 180
_FIRST_SIGN_UP = date(2022, 3, 1)
_LAST_SIGN_UP = date(2025, 12, 10)

_FIRST_WORDS = "Amber Birch Cedar Copper Juniper Linden Maple Misty Saffron Silver Slate Willow"
_SECOND_WORDS = "Bay Bridge Court Field Gate Grove Harbour Hill Lane Mill Quay Yard"
_PLACES = {f"{a} {b}": 1 for a in _FIRST_WORDS.split() for b in _SECOND_WORDS.split()}
_TRADES = {
    "cafe": {"Café": 3, "Coffee Bar": 2, "Bakery": 1},
    "office": {"Studios": 1, "Labs": 1, "Logistics": 1, "Consulting": 1},
    "restaurant": {"Kitchen": 2, "Bistro": 2, "Brasserie": 1},
    "hotel": {"Hotel": 3, "Inn": 1},
}
_SEGMENTS = {"cafe": 42, "office": 28, "restaurant": 18, "hotel": 12}
_COUNTRIES = {"Germany": 36, "Netherlands": 24, "France": 20, "Belgium": 12, "Austria": 8}
_LEAD_SOURCES = {"search": 35, "referral": 25, "trade fair": 15, None: 25}


def generate_customers(dice: Dice) -> list[Customer]:
    span = (_LAST_SIGN_UP - _FIRST_SIGN_UP).days
    sign_ups = sorted(_FIRST_SIGN_UP + timedelta(dice.between(0, span)) for _ in range(_COUNT))
    by_name: dict[str, Customer] = {}
    while len(by_name) < _COUNT:
        segment = dice.pick(_SEGMENTS)
        name = f"{dice.pick(_PLACES)} {dice.pick(_TRADES[segment])}"
        if name not in by_name:
            number, day = len(by_name) + 1, sign_ups[len(by_name)]
            country, lead_source = dice.pick(_COUNTRIES), dice.pick(_LEAD_SOURCES)
            by_name[name] = Customer(number, name, segment, country, day, lead_source)
    return list(by_name.values())
