"""Finds out how the answer missed, for labels that a release stored without that."""

from dataclasses import replace

from sqlassay_server.model.comparison import Comparison, SideName
from sqlassay_server.model.digest import case_hash
from sqlassay_server.model.grade import MATCHES
from sqlassay_server.model.manner import Manner
from sqlassay_server.model.run import Result
from sqlassay_server.model.table import Table
from sqlassay_server.store import Store


def recover_manners(store: Store, product: str) -> None:
    """From the labelled result's grade, and its tables unless they have expired."""
    if not store.lasting_labels.any_without_manner(product):
        return
    for result in store.results.labelled_without_manner(product):
        assert result.grade and result.label
        with store.writing(flush=False):
            for lasting in store.lasting_labels.of_case(product, case_hash(result.case)):
                is_its = lasting.label.at == result.label.at and not lasting.manners
                if is_its and (manner := _manner_of(store, result)):
                    store.lasting_labels.put(product, [replace(lasting, manners=(manner,))])


def _manner_of(store: Store, result: Result) -> Manner | None:
    # Not at the top: the backend has no other use for the diagnosis.
    from sqlassay_server.assessment.manner import manner_of

    assert result.grade
    if result.grade.reason in MATCHES:
        return Manner(matches=True)
    places = range(len(result.case.expected_sql))
    stored = [store.comparisons.find(result, index) for index in places]
    comparisons = [each.packed.unpack() for each in stored if each and not each.refreshed]
    if not comparisons or len(comparisons) < len(stored):
        return None
    answer = _table(comparisons[0], "generated")
    expected = [_table(each, "expected") for each in comparisons]
    whole = [each for each in expected if each]
    return manner_of(result.grade.reason, whole, answer) if len(whole) == len(expected) else None


def _table(comparison: Comparison, name: SideName) -> Table | None:
    """None unless the comparison kept all of that side's rows."""
    side, rows = getattr(comparison.summary, name), comparison.rows_of(name)
    is_whole = side.columns and not side.truncated and rows.num_rows == side.row_count
    return Table(side.columns, rows) if is_whole else None
