"""The queries that the tests of drafts have in their sources."""

DOWN, UP = {"feedback": "thumbs_down"}, {"feedback": "thumbs_up"}
COUNT = "SELECT count(*) FROM orders"
REFUNDS = "SELECT sum(amount) FROM refunds"


def revenue(year):
    return f"SELECT sum(amount) FROM orders WHERE year = {year}"


def by_region(year):
    return f"SELECT region, sum(amount) FROM orders WHERE year = {year} GROUP BY region"


def left_out(summary):
    counts = {}
    for each in summary.skipped:
        counts[each.why] = counts.get(each.why, 0) + each.count
    return counts
