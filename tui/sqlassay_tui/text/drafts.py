"""What the commands and the inbox say of drafts."""

from collections import Counter

from sqlassay.v1.cases_pb2 import Case
from sqlassay.v1.drafts_pb2 import DraftProgress, DraftSummary

# The tag of a case whose question a model wrote.
MODEL_WRITTEN = "model-written"
_MEGABYTE = 1_000_000
_STAGES_IN_BYTES = ("Sending", "Reading")


def in_round_figures(progress: DraftProgress) -> tuple[int, int, str]:
    """What is done, the total, and the stage with its unit."""
    if progress.stage not in _STAGES_IN_BYTES:
        return progress.done, progress.total, progress.stage
    done, total = (-(-size // _MEGABYTE) for size in (progress.done, progress.total))
    return done, total, f"{progress.stage} (MB)"


def skipped_rows(summary: DraftSummary) -> list[tuple[str, str, str]]:
    """A count, a reason and an example. Many files with one reason make one row."""
    counts, examples = Counter[str](), dict[str, str]()
    for each in summary.skipped:
        counts[each.why] += each.count
        examples.setdefault(each.why, ", ".join(filter(None, (each.source, each.example))))
    return [(f"{count:,}", why, examples[why]) for why, count in counts.most_common()]


def draft_marks(case: Case) -> list[str]:
    """What a person should know before approving it, a word or two each."""
    draft = case.draft
    marks = [
        "disliked" * draft.disliked,
        f"needs {draft.needs.replace('sql', 'SQL')}" * bool(draft.needs),
        MODEL_WRITTEN * draft.model_written,
        *(finding.kind for finding in case.findings),
    ]
    return list(dict.fromkeys(filter(None, marks)))
