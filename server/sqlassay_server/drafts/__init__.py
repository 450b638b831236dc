"""Drafts: how real use becomes cases that wait for approval, and what people decide of them."""
