"""Compares results that are too large to fetch, with SQL that the warehouse runs itself."""
