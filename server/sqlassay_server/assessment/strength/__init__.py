"""The strength check: which plausible mistakes a case would let pass.

Each file of mistakes spoils an expected query with the repairs' edits, and leaves out those of
which `guarantees.py`, `redundancy.py` and `bearing.py` show that they cannot matter. `trial.py`
grades the rest.
"""
