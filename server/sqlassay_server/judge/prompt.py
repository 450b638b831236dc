"""Lays a result before the judge, and gives the request its key."""

import hashlib
import json
from collections.abc import Sequence

from sqlassay_server.agents.agent import AgentContext
from sqlassay_server.agents.chat import base_url
from sqlassay_server.agents.schema_text import SchemaText
from sqlassay_server.agents.scrubber import Scrubber, shortened
from sqlassay_server.judge.instructions import (
    FINDINGS,
    ON_A_DOUBTED_REPLY,
    ON_HOLDING_BACK,
    ON_PROSE,
    RULINGS,
    RULINGS_ON_WORDS,
    system_prompt,
)
from sqlassay_server.judge.records import JudgeCase, JudgeRequest
from sqlassay_server.judge.result_passages import Passage, ResultWriter
from sqlassay_server.judge.settings import JudgeSettings
from sqlassay_server.model.answer import HOLDING_BACK, Answer, PastTurn, Turn
from sqlassay_server.model.case import Case
from sqlassay_server.model.grade import Grade, Reason, Ruling
from sqlassay_server.model.policy import Policy
from sqlassay_server.sql.dialects import dialect_named

_LONGEST_TEXT = 20_000
_DECIDING_SETTINGS = {
    "model",
    "api_version",
    "temperature",
    "max_tokens",
    "extra_body",
    "response_format",
    "send_rows",
    "sample_rows",
}

Sections = dict[str, Passage]


class JudgePrompter:
    def __init__(self, settings: JudgeSettings, context: AgentContext) -> None:
        self._settings = settings
        self._context = context
        self._scrubber = Scrubber(context.environment)
        rows = settings.sample_rows if settings.send_rows else 0
        self._results = ResultWriter(rows, self._scrubber)
        budget = settings.schema_budget
        self._schemas = {name: SchemaText(each, budget) for name, each in context.schemas.items()}

    def can_show(self, answer: Answer) -> bool:
        # Prose may quote values from the database, and nothing could tell which words they are.
        has_more = answer.reply.strip() or answer.table
        return bool(answer.sql.strip() or (self._settings.send_rows and has_more))

    def request(self, judge_case: JudgeCase) -> JudgeRequest:
        case = judge_case.case
        policy = Policy().overridden(self._context.product.grading).overridden(case.policy)
        system = self._scrubber.sql(system_prompt(policy, self._settings.rubric, case.rubric))
        sections = {
            **self._background(judge_case),
            **self._answer(judge_case),
            **self._expectations(judge_case),
            "automatic_check": self._finding(case, judge_case.grade),
        }
        # Only where there is one, so that the keys of stored judgements stay as they are.
        if ruling := judge_case.grade.ruling:
            sections["ruling"] = self._ruling(ruling)
        key = self._key(system, sections)
        if not self.can_show(judge_case.answer):
            return JudgeRequest(key, ())
        evidence = self._scrubber.sql(_tagged(sections))
        return JudgeRequest(key, (Turn("system", system), Turn("user", evidence)))

    def _key(self, system: str, sections: Sections) -> str:
        settings = self._settings.model_dump(include=_DECIDING_SETTINGS)
        # Two servers may give one name to different models.
        server = base_url(self._settings, self._context.environment).partition("?")[0]
        evidence = {name: passage.stable for name, passage in sections.items()}
        deciding = [settings, server.rpartition("@")[2].rstrip("/"), system, evidence]
        return _digest(self._scrubber.sql(json.dumps(deciding, sort_keys=True)))

    def _background(self, judge_case: JudgeCase) -> Sections:
        product, case, database = self._context.product, judge_case.case, judge_case.database
        schema = self._context.schemas[database]
        topic = "\n".join([case.question, *case.expected_sql, judge_case.answer.sql])
        tables = self._schemas[database].write(topic)
        return {
            "description": self._text(product.description),
            "instructions": self._text(product.instructions),
            "schema": Passage.of(f"-- {dialect_named(schema.dialect).title}\n{tables}"),
            **({"earlier_turns": self._history(judge_case.history)} if judge_case.history else {}),
            "question": self._text(case.question),
            "context": self._text(case.context),
            # Only where it is set, so that the keys of stored judgements stay as they are.
            **({"current_time": self._text(judge_case.now)} if judge_case.now else {}),
        }

    def _answer(self, judge_case: JudgeCase) -> Sections:
        answer, comparisons = judge_case.answer, judge_case.comparisons
        if not (answer.sql.strip() or answer.table):
            return {"reply": self._text(answer.reply)}
        sections, grade = {"generated_sql": self._text(answer.sql)}, judge_case.grade
        if len(answer.queries) > 1:
            numbered = (f"-- {number}\n{sql}" for number, sql in enumerate(answer.queries, 1))
            sections["all_queries"] = self._text("\n".join(numbered))
        # A rubric may ask for something that only the words around the query can show.
        has_rubric = judge_case.case.rubric.strip() or self._settings.rubric.strip()
        do_words_count = has_rubric or grade.words_decide or grade.doubts_the_reply
        if (do_words_count or answer.queries) and self._settings.send_rows and answer.prose:
            sections["reply"] = self._text(answer.reply)
        if comparisons:
            result = [self._results.shape(comparisons[0].summary.generated)]
            if not any(comparison.summary.expected.columns for comparison in comparisons):
                result.append(self._results.rows(comparisons[0]))
            sections["generated_result"] = Passage.joined(result)
        return sections

    def _expectations(self, judge_case: JudgeCase) -> Sections:
        sections = {}
        comparisons = dict(enumerate(judge_case.comparisons, 1))
        for number, sql in enumerate(judge_case.case.expected_sql, 1):
            sections[f"expected_sql_{number}"] = self._text(sql)
            if comparison := comparisons.get(number):
                result = [self._results.shape(comparison.summary.expected)]
                if comparison.summary.expected.columns:
                    result.append(self._results.rows(comparison))
                sections[f"expected_result_{number}"] = Passage.joined(result)
        return sections

    def _history(self, turns: Sequence[PastTurn]) -> Passage:
        lines = []
        for turn in turns:
            said = {"Question": turn.question, "SQL": turn.sql}
            said["Reply"] = turn.reply if self._settings.send_rows else ""
            lines += [f"{part}: {text}" for part, text in said.items() if text]
        return self._text("\n".join(lines))

    def _finding(self, case: Case, grade: Grade) -> Passage:
        """The grade's own words may quote values, and whichever rows happened to come first."""
        stable = [FINDINGS.get(grade.reason, "")]
        if case.expects:
            stable = [ON_HOLDING_BACK.format(wanted=HOLDING_BACK[case.expects])]
        elif grade.reason is Reason.NO_SQL and (grade.words_decide or grade.ruling):
            stable = [ON_PROSE]
        stable += [f"Doubt: {doubt.kind}." for doubt in grade.doubts]
        stable += [ON_A_DOUBTED_REPLY] * (grade.doubts_the_reply and self._settings.send_rows)
        details = [grade.explanation, grade.hint, *(doubt.detail for doubt in grade.doubts)]
        shown = stable + (details if self._settings.send_rows else [])
        return Passage("\n".join(filter(None, map(self._scrubber.line, shown))), "\n".join(stable))

    def _ruling(self, ruling: Ruling) -> Passage:
        """Its detail quotes values, as a grade's words do."""
        stable = RULINGS_ON_WORDS.get(ruling.rule, RULINGS[ruling.verdict].format(rule=ruling.rule))
        detail = self._scrubber.line(ruling.detail) if self._settings.send_rows else ""
        return Passage(f"{stable}\n{detail}".strip(), stable)

    def _text(self, text: str) -> Passage:
        return Passage.of(shortened(self._scrubber.sql(text).strip(), _LONGEST_TEXT))


def _tagged(sections: Sections) -> str:
    texts = {name: passage.text for name, passage in sections.items() if passage.text}
    # A text cannot hold its own hash, so none can close its section and pose as another.
    code = _digest(json.dumps(texts))[:10]
    return "\n\n".join(f"<{name}-{code}>\n{text}\n</{name}-{code}>" for name, text in texts.items())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
