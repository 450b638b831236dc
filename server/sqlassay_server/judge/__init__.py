"""A model that settles what the grading rules cannot."""

from sqlassay_server.judge.judge import Judge, open_judge
from sqlassay_server.judge.records import JudgeCase
from sqlassay_server.judge.settings import check_judge, judge_identity

__all__ = ["Judge", "JudgeCase", "check_judge", "judge_identity", "open_judge"]
