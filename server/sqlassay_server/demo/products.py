"""What the shop sells."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple


class Product(NamedTuple):
    product_id: int
    category_id: int
    name: str
    list_price: Decimal
    unit_cost: Decimal
    discontinued_on: date | None


# Each product's name, list price, cost and popularity.
_RANGE = {
    "Coffee": (
        ("House Blend 1 kg", "18.90", "10.40", 160),
        ("Espresso Roast 1 kg", "21.50", "11.85", 120),
        ("Colombia Huila 1 kg", "26.40", "15.90", 55),
        ("Ethiopia Guji 1 kg", "31.20", "19.75", 35),
        ("Decaf 500 g", "12.80", "7.30", 40),
        ("Cold Brew Concentrate 2 l", "16.50", "8.10", 20),
        ("Instant Sticks, box of 200", "24.00", "16.20", 12),
    ),
    "Tea": (
        ("English Breakfast 500 g", "14.20", "6.15", 50),
        ("Earl Grey 500 g", "15.60", "6.90", 38),
        ("Sencha 250 g", "13.40", "7.05", 20),
        ("Matcha 100 g", "22.90", "13.60", 24),
        ("Rooibos 500 g", "11.70", "4.80", 10),
    ),
    "Pantry": (
        ("Oat Drink, case of 12", "21.60", "15.35", 85),
        ("Vanilla Syrup 1 l", "8.90", "3.70", 32),
        ("Caramel Syrup 1 l", "8.90", "3.85", 28),
        ("Drinking Chocolate 1 kg", "13.50", "7.20", 26),
        ("Cane Sugar Sticks, box of 1000", "10.40", "6.45", 22),
        ("Pumpkin Spice Syrup 1 l", "9.60", "4.25", 8),
    ),
    "Packaging": (
        ("Paper Cups, case of 500", "34.00", "22.10", 60),
        ("Fibre Lids, case of 500", "22.50", "14.95", 42),
        ("Napkins, case of 2000", "17.80", "11.30", 20),
        ("Plastic Stirrers, box of 1000", "5.20", "2.35", 14),
        ("Cup Carriers, case of 200", "19.90", "12.60", 0),
    ),
    "Equipment": (
        ("Burr Grinder", "489.00", "342.00", 6),
        ("Batch Brewer", "735.00", "528.00", 4),
        ("Two-Group Espresso Machine", "3450.00", "2620.00", 1),
        ("Gooseneck Kettle", "79.00", "46.50", 9),
        ("Water Filter System", "215.00", "139.00", 5),
        ("Sample Roaster", "2890.00", "2240.00", 0),
    ),
    "Training": (
        ("Barista Basics Course", "180.00", "95.00", 7),
        ("Latte Art Workshop", "120.00", "55.00", 4),
    ),
}
_DISCONTINUED = {
    "Plastic Stirrers, box of 1000": date(2024, 6, 30),
    "Instant Sticks, box of 200": date(2025, 3, 31),
    "Pumpkin Spice Syrup 1 l": date(2025, 1, 15),
}

CATEGORIES = tuple(enumerate(_RANGE, start=1))
SOLD_SINGLY = {number for number, name in CATEGORIES if name in ("Equipment", "Training")}
POPULARITY = {
    Product(number, category, name, Decimal(price), Decimal(cost), _DISCONTINUED.get(name)): weight
    for category, title in CATEGORIES
    for number, (name, price, cost, weight) in enumerate(_RANGE[title], start=category * 100 + 1)
}
