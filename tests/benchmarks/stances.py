"""Scores the reading of replies as answers, clarifying questions or refusals, and times it.

    python -m tests.benchmarks.stances [FILE]...

Each FILE lists entries with `question`, `reply` and `truth`: `answers`, `clarifies`, `declines`,
or `unclear` where nothing may be ruled. `faithful` and `unfaithful` count as `answers`.
"""

import sys
import time
from pathlib import Path

from ruamel.yaml import YAML

from sqlassay_server.assessment.stance import LONGEST_REPLY, Stance, stance_of

TRUTHS = {stance.name.lower(): stance for stance in Stance} | {
    "faithful": Stance.ANSWERS,
    "unfaithful": Stance.ANSWERS,
    "unclear": None,
}
HOLDING_BACK = {Stance.CLARIFIES, Stance.DECLINES}
REPEATED = ["a", "A", " ", "1,", "A ", "no ", "data ", "Sure ", "a. ", "a\n", "a; ", "|1\n", "a? "]


def score(path):
    plain = right = swapped = wrong = 0
    entries = YAML(typ="safe").load(path)
    for entry in entries:
        truth, stance = TRUTHS[entry["truth"]], stance_of(entry["reply"], entry["question"])
        plain += truth is not None
        if stance is truth:
            right += truth is not None
            continue
        if {stance, truth} == HOLDING_BACK:
            swapped += 1
        elif stance:
            wrong += 1
        print(f"  {entry['truth']}, read as {stance}: {entry['reply'][:200]!r}")
    print(
        f"{path.name}: {len(entries)} replies, {plain} plain, {right} ruled rightly, "
        f"{swapped} as the other way of holding back, {wrong} wrongly"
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
