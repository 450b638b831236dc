"""Checks what an agent says in words against a query's result, without a model."""
