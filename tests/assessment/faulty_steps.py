"""A job whose check and hint fail, in a module that a worker can import."""

import os
import time
from unittest.mock import patch

from sqlassay_server.assessment import doubts, pipeline
from sqlassay_server.assessment.checks import CHECKS
from sqlassay_server.jobs.assess_answers import Batch, assess_answers
from sqlassay_server.warehouses.spilling.shelf import NoRoom


def raises(pair, probe):
    """For a match, an error that would otherwise be taken for an outage."""
    raise NoRoom("The disk is full.") if pair.grade.pairing else ZeroDivisionError


def overruns(pair, probe):
    time.sleep(600)


def crashes(pair, probe):
    os._exit(1)


def assess_beside(session, fault, entry):
    """The fault is the first check and the hint. Only its own steps get a short deadline."""
    step = session.step

    def hurried(name, seconds):
        is_faulty = fault is overruns and name.endswith(("hint", fault.__name__))
        step(name, 0.1 if is_faulty else seconds)

    with (
        patch.object(doubts, "CHECKS", (fault, *CHECKS)),
        patch.object(pipeline, "hint_for", fault),
        patch.object(session, "step", hurried),
    ):
        return assess_answers(session, Batch([entry], {}, ())).evaluations[0].grade
