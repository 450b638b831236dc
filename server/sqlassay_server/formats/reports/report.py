"""What a report is made from, and what several formats say of it alike."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlassay import figures
from sqlassay.documents import Document

# No XML can hold the first few, and the others drive a terminal or reorder the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)


@dataclass(frozen=True)
class Report:
    run: Document
    breakdown: Document
    shared_causes: Sequence[Document]
    description: str
    # Each call goes through them anew, so that a large run is never held whole.
    results: Callable[[], Iterable[Document]]
    confirmations: Callable[[], Iterable[Document]]
    # The product's complete runs up to this one, oldest first.
    trend: Sequence[Document]
    # Gives the first rows of a result's two tables, unless they have expired. None unless asked.
    rows: Callable[[Document], Document | None] | None = None
    # Each result has a `transcript_url`.
    has_links: bool = False

    @property
    def title(self) -> str:
        return f"{self.run['product']}, run {self.run['number']}"

    def transcript_of(self, result: Document) -> str:
        """A link where the server has one, and else the command that shows it."""
        attempt = f" --attempt {result['attempt']}" if result["attempt"] > 1 else ""
        case = ("-- " if result["case_id"].startswith("-") else "") + shlex.quote(result["case_id"])
        command = f"sqlassay runs show {self.run['id']}{attempt} {case}"
        return result.get("transcript_url") or command

    def scores(self) -> list[tuple[str, str]]:
        scores = self.run["scores"]
        seconds = scores["mean_answer_seconds"]
        lines = {
            "Accuracy": figures.accuracy(scores),
            "95% interval": figures.interval(scores),
            "Verdicts": figures.tally(scores),
            "Execution accuracy": figures.percent(scores["execution_accuracy"]),
            "Judge accuracy": self.run["judge_model"] and figures.percent(scores["judge_accuracy"]),
            "Execution success": figures.percent(scores["execution_success"]),
            "Mean answer time": seconds is not None and f"{seconds:.2f} s",
        }
        return [(name, text) for name, text in lines.items() if text]

    def facts(self) -> list[tuple[str, str]]:
        run = self.run
        lines = {
            "Status": " ".join(filter(None, (run["status"], run["status_detail"]))),
            "Cases": f"{run['scores']['case_count']}"
            + (", a subset" if run["partial"] else "")
            + (f", each asked {run['repeat']} times" if run["repeat"] > 1 else ""),
            "Agent": run["agent"] + (f" ({run['model']})" if run["model"] else ""),
            "Database": figures.databases(run),
            "As of": run["as_of"],
            "Judge": run["judge_model"],
            "Started": f"{run['created_at']} by {run['created_by']}",
            "Note": run["note"],
            "Commit": run["git_commit"],
            "Baseline": run["baseline"],
            "Since the baseline": run["baseline"] and self._regressions(),
            "Run id": run["id"],
        }
        return [(name, text) for name, text in lines.items() if text]

    def change_of(self, result: Document) -> str:
        """Since the baseline. As in the gate, a case that passes on some tries has none."""
        if not (since := result["baseline"]) or result["case_id"] in self.flaky:
            return ""
        return figures.counted_as(since["change"], since["worse"], since["undecided"])

    @cached_property
    def flaky(self) -> set[str]:
        return {*self.breakdown["flaky"], *(self.run["gate"] or {}).get("flaky", ())}

    def _regressions(self) -> str:
        changes = {each["case_id"]: self.change_of(each) for each in self.results()}
        return figures.changes(Counter(changes.values()))


def printable(text: object) -> str:
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def standing(result: Document) -> str:
    """As the scores count it: "good", "bad", "review" or "broken"."""
    if result["reason"] == "expected_failed":
        return "broken"
    return {"GOOD": "good", "BAD": "bad"}.get(result["verdict"], "review")


def why(result: Document) -> str:
    """In the words of whoever decided."""
    if label := result["label"]:
        other = "same result as SQL " * bool(label["matched_sql"])
        note = f": {label['note']}" if label["note"] else ""
        return f"{other}labelled {label['verdict'].lower()} by {label['by']}{note}"
    ended = result["ended_label"]
    since = f"its label ended, since {ended['ended_because']}; " if ended else ""
    if result["judgement"]:
        return f"{since}judge: {result['judgement']['reasoning']}"
    return f"{since}{result['hint'] or result['explanation']}"


def case_name(result: Document) -> str:
    attempt = f" (attempt {result['attempt']})" if result["attempt"] > 1 else ""
    return f"{result['case_id']}{attempt}"
