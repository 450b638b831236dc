"""What the commands and the screens say of deleting runs."""

from sqlassay.v1.runs_pb2 import RunDeletion
from sqlassay_tui.wording import counted

LOSS = "Answers, scores and transcripts go for good. Labels still carry over to later runs."


def runs_in(deletion: RunDeletion) -> str:
    """Such as "335 runs from #1 to #336, with 2 follow-ups"."""
    numbers, follow_ups = deletion.deleted, len(deletion.follow_ups)
    several = f"{len(numbers):,} runs from #{numbers[0]} to #{numbers[-1]}"
    runs = several if len(numbers) > 1 else f"run #{numbers[0]}"
    return f"{runs}, with {counted(follow_ups, 'follow-up')}" if follow_ups else runs


def what_stays(deletion: RunDeletion) -> str:
    spared = (f" #{number} stays: it is {why}." for number, why in sorted(deletion.spared.items()))
    return f"That leaves {counted(deletion.remaining, 'run')}.{''.join(spared)}"


def summary(deletion: RunDeletion, *, dry_run: bool = False) -> str:
    if not deletion.deleted:
        return f"There is nothing to delete. {what_stays(deletion)}"
    if dry_run:
        return f"Would delete {runs_in(deletion)}. {what_stays(deletion)}"
    from rich.filesize import decimal

    freed = f", and freed {decimal(deletion.freed_bytes)}" if deletion.freed_bytes else ""
    return f"Deleted {runs_in(deletion)}{freed}. {what_stays(deletion)}"
