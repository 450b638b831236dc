"""Drafts that are put straight into the store, so that a test has just those that it needs."""

from contextlib import closing

from sqlassay_server.model.case import Case
from sqlassay_server.model.draft import Draft
from sqlassay_server.store import Store

WRONG = "SELECT sum(amount) FROM orders WHERE status = 'Paid'"


def draft(id, question=None, follows="", **facts):
    sql = f"SELECT id AS {id}_id FROM orders"
    question = f"About {id}?" if question is None else question
    return Draft(Case(id, question, (sql,), follows=follows), sql, question, **facts)


def disliked(id="bad", follows=""):
    said = {"comment": "Far too [b]low[/]\x1b[2J", "reply": "We took in nothing."}
    return Draft(Case(id, "What was paid?", follows=follows), WRONG, disliked=True, **said)


def put(shop, *drafts):
    with closing(Store(shop.client.backend.home.store)) as store, store.writing():
        for each in drafts:
            store.drafts.put(shop.name, draft(each) if isinstance(each, str) else each)


def waiting(shop):
    return [each.case_id for each in shop.client.list_cases(shop.name, drafts=True)]
