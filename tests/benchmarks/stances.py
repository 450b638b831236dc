"""Scores the reading of replies as answers, clarifying questions or refusals, and times it.

    python -m tests.benchmarks.stances [FILE]...

Each FILE lists entries with `question`, `reply` and `truth`: `answers`, `clarifies`, `declines`,
or `unclear` where nothing may be ruled. `faithful` and `unfaithful` count as `answers`.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from ruamel.yaml import YAML

from sqlassay_server.assessment.stance import LONGEST_REPLY, Stance, stance_of

TRUTHS = {stance.name.lower(): stance for stance in Stance} | {
    "faithful": Stance.ANSWERS,
    "unfaithful": Stance.ANSWERS,
    "unclear": None,
}
HOLDING_BACK = {Stance.CLARIFIES, Stance.DECLINES, Stance.HOLDS_BACK}
REPEATED = ["a", "A", " ", "1,", "A ", "no ", "data ", "Sure ", "a. ", "a\n", "a; ", "|1\n", "a? "]


def outcome_of(stance, truth):
    if stance is None:
        return "left"
    if stance is truth or (stance is Stance.HOLDS_BACK and truth in HOLDING_BACK):
        return "right"
    return "swapped" if {stance, truth} <= HOLDING_BACK else "wrong"


def score(path):
    counts, entries = Counter(), YAML(typ="safe").load(path)
    for entry in entries:
        truth, stance = TRUTHS[entry["truth"]], stance_of(entry["reply"], entry["question"])
        counts[outcome := outcome_of(stance, truth)] += 1
        counts["plain"] += truth is not None
        if outcome != "right" and stance is not truth:
            print(f"  {outcome}: {entry['truth']}, read as {stance}: {entry['reply'][:200]!r}")
    print(
        f"{path}: {len(entries)} replies, {counts['plain']} plain, {counts['right']} ruled "
        f"rightly, {counts['swapped']} as the other way of holding back, {counts['wrong']} wrongly"
    )


def seconds_on(piece):
    reply = piece * (LONGEST_REPLY // len(piece))
    started = time.perf_counter()
    stance_of(reply, "Which product sold best?")
    return time.perf_counter() - started


if __name__ == "__main__":
    for name in sys.argv[1:] or [Path(__file__).with_suffix(".yaml")]:
        score(Path(name))
    seconds, piece = max((seconds_on(piece), piece) for piece in REPEATED)
    print(f"Slowest reply of {LONGEST_REPLY:,} characters: {seconds:.2f} s, repeating {piece!r}")
