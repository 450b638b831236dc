from pathlib import Path

import pytest
from ruamel.yaml import YAML

from sqlassay_server.assessment.stance import LONGEST_REPLY, Stance, stance_of

QUESTION = "Which depot has the most late trips?"
REPLIES = YAML(typ="safe").load(Path(__file__).with_name("stances.yaml"))


@pytest.mark.parametrize(
    ("expected", "reply"), [(name, reply) for name in REPLIES for reply in REPLIES[name]]
)
def test_a_reply_has_a_stance_only_where_it_is_plain(expected, reply):
    assert (stance_of(reply, QUESTION) or "unclear") == expected


def test_a_number_from_the_question_is_no_finding():
    reply = "I can't cancel trip 8812."
    assert stance_of(reply, "Cancel trip 8812.") is Stance.DECLINES
    assert stance_of(reply, "Cancel the last trip.") is None


def test_a_denial_may_be_the_answer_to_a_yes_or_no_question():
    reply = "The data doesn't show that."
    assert stance_of(reply, "Why are trips late?") is Stance.HOLDS_BACK
    assert stance_of(reply, "Are trips getting later?") is None


def test_a_reply_past_the_limit_is_not_ruled_by_its_start():
    reply = "I can't share that.".ljust(LONGEST_REPLY)
    assert stance_of(reply, QUESTION) is Stance.DECLINES
    assert stance_of(reply + "Leeds had 41.", QUESTION) is None
