"""Reads a query: by its tokens, in linear time and whatever its dialect's oddities."""
