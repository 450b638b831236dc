"""Two years of the shop's trade, played out day by day from one seed."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from sqlassay_server.demo.customers import Customer, generate_customers
from sqlassay_server.demo.dice import Dice
from sqlassay_server.demo.products import CATEGORIES, POPULARITY, SOLD_SINGLY


class OrderItem(NamedTuple):
    order_id: int
    product_id: int
    quantity: int
    unit_price: Decimal


# The sample answers' grades rest on these very rows, so any change here needs them checked again.
_SEED = 1
_FIRST_DAY = date(2024, 1, 1)
_LAST_DAY = date(2025, 12, 31)
_FIRST_ORDER_ID = 100_001

# In percent, from January and from Monday.
_DEMAND_BY_MONTH = (85, 90, 100, 100, 95, 85, 70, 60, 105, 120, 150, 135)
_DEMAND_BY_WEEKDAY = (140, 125, 115, 110, 95, 30, 20)
# Orders in 1,000 days: a few accounts bring much of the revenue, and some never order.
_APPETITES = {0: 5, 8: 35, 20: 32, 45: 20, 110: 6, 220: 2}
_LEAVING_PERCENT = 18

_LINES = {1: 25, 2: 32, 3: 24, 4: 12, 5: 7}
_QUANTITIES = {1: 14, 2: 22, 3: 16, 4: 14, 6: 16, 10: 10, 12: 5, 24: 3}
_CHANNELS = {"web": 62, "app": 26, "phone": 12}
_COUPONS = {None: 86, "LOYAL5": 8, "NEWS10": 4, "FAIR15": 2}
_PERCENT_OFF = {None: 0, "LOYAL5": 5, "NEWS10": 10, "FAIR15": 15}
_DAYS_TO_SHIP = {0: 12, 1: 42, 2: 24, 3: 12, 5: 7, 9: 3}
_REFUND_REASONS = {"damaged": 40, "late delivery": 27, "wrong item": 21, "quality": 12}
_CANCELLED_PERCENT = 3
_REFUNDED_PERCENT = 5
_FREE_SHIPPING_FROM = 150
_SHIPPING_FEE = Decimal("7.90")


def generate_tables() -> dict[str, Sequence[tuple[object, ...]]]:
    """Rows by table, as schema.sql has them. Each table follows those that it refers to."""
    dice = Dice(_SEED)
    customers = generate_customers(dice)
    orders, order_items, refunds = [], [], []
    for order_id, (day, buyer) in enumerate(_visits(dice, customers), start=_FIRST_ORDER_ID):
        coupon = dice.pick(_COUPONS)
        items = _basket(dice, order_id, day, _PERCENT_OFF[coupon])
        value = sum((item.quantity * item.unit_price for item in items), Decimal(0))
        fee = Decimal(0) if value >= _FREE_SHIPPING_FROM else _SHIPPING_FEE
        status, shipped_on, refunded_on = _fate(dice, day)
        channel = dice.pick(_CHANNELS)
        orders.append((order_id, buyer, day, shipped_on, status, channel, coupon, fee))
        order_items.extend(items)
        if refunded_on:
            refunds.append((order_id, refunded_on, dice.pick(_REFUND_REASONS), value + fee))
    return {
        "categories": CATEGORIES,
        "products": tuple(POPULARITY),
        "customers": customers,
        "orders": orders,
        "order_items": order_items,
        "refunds": refunds,
    }


def _visits(dice: Dice, customers: Sequence[Customer]) -> Iterator[tuple[date, int]]:
    """The day and the customer's id of each order, oldest first."""
    appetites = {customer: dice.pick(_APPETITES) for customer in customers}
    leaves_on = {
        customer: max(customer.signed_up_on, _FIRST_DAY) + timedelta(dice.between(60, 420))
        for customer in customers
        if dice.chance(_LEAVING_PERCENT)
    }
    orders_in_1000_days = sum(appetites.values())
    for offset in range((_LAST_DAY - _FIRST_DAY).days + 1):
        day = _FIRST_DAY + timedelta(offset)
        demand = _DEMAND_BY_MONTH[day.month - 1] * _DEMAND_BY_WEEKDAY[day.weekday()]
        usual = orders_in_1000_days * demand // (1000 * 100 * 100)
        for _ in range(dice.between(usual // 2, usual * 3 // 2 + 1)):
            customer = dice.pick(appetites)
            if customer.signed_up_on <= day <= leaves_on.get(customer, _LAST_DAY):
                yield day, customer.customer_id


def _basket(dice: Dice, order_id: int, day: date, percent_off: int) -> list[OrderItem]:
    lines = dice.pick(_LINES)
    items: dict[int, OrderItem] = {}
    while len(items) < lines:
        product = dice.pick(POPULARITY)
        if product.discontinued_on and product.discontinued_on <= day:
            continue
        quantity = 1 if product.category_id in SOLD_SINGLY else dice.pick(_QUANTITIES)
        cents = int(product.list_price * (100 - percent_off))
        price = Decimal(cents).scaleb(-2)
        items[product.product_id] = OrderItem(order_id, product.product_id, quantity, price)
    return list(items.values())


def _fate(dice: Dice, ordered_on: date) -> tuple[str, date | None, date | None]:
    """An order's status on the last day, with the days it was shipped and refunded."""
    if dice.chance(_CANCELLED_PERCENT):
        return "cancelled", None, None
    shipped_on = ordered_on + timedelta(dice.pick(_DAYS_TO_SHIP))
    if shipped_on > _LAST_DAY:
        return "open", None, None
    refunded_on = shipped_on + timedelta(dice.between(3, 21))
    if dice.chance(_REFUNDED_PERCENT) and refunded_on <= _LAST_DAY:
        return "refunded", shipped_on, refunded_on
    return "shipped", shipped_on, None
