"""The search for the smallest edit after which a miss matches. It explains, and never grades.

`search.py` runs the candidates. Each file of edits proposes some from what the two queries do
differently, and writes them in the answer's own names. Its functions that return a `Rewrite` need
only one query, and the strength check makes its mistakes with them.
"""
