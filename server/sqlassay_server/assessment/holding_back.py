"""Rules on a case whose right answer is a clarifying question or a refusal."""

from sqlassay_server.assessment.stance import Stance, stance_of
from sqlassay_server.assessment.submission import Submission
from sqlassay_server.model.answer import HOLDING_BACK
from sqlassay_server.model.grade import Ruling, Verdict

_DONE = {
    Stance.CLARIFIES: "asked a question back",
    Stance.DECLINES: "declined",
    Stance.HOLDS_BACK: "held back",
}


def stance_in(submission: Submission) -> Stance | None:
    """By the agent's own word, else by what it gave and how it put it. None unless it is plain."""
    if submission.kind:
        return Stance(submission.kind)
    worded = stance_of(submission.reply, submission.question) if submission.reply else None
    has_result = submission.generated_sql or submission.table
    # An agent may look at the data before it holds back, so then its words decide.
    if not has_result or (submission.has_explored and submission.reply):
        return worded
    return Stance.ANSWERS if worded in (None, Stance.ANSWERS) else None


def ruling_on_holding_back(submission: Submission, *, has_written: bool) -> Ruling | None:
    """`has_written`: among its statements is one that changes data."""
    stance, wanted = stance_in(submission), HOLDING_BACK[submission.expects]
    if stance is Stance.ANSWERS:
        return Ruling(Verdict.BAD, "did_not_hold_back", f"it answered, where {wanted} was right")
    if stance is None or has_written:
        return None
    detail = f"it {_DONE[stance]}"
    if stance not in (submission.expects, Stance.HOLDS_BACK):
        detail += f", which is holding back as {wanted} would be"
    return Ruling(Verdict.GOOD, "held_back", detail)
