"""Makes turns of a trace's spans."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from sqlassay_server.agents.extraction import extract_sql
from sqlassay_server.formats.sources.conversations.chat_lines import split_at_last_turn
from sqlassay_server.formats.sources.conversations.messages import USER, Message
from sqlassay_server.formats.sources.conversations.ratings import Given
from sqlassay_server.formats.sources.conversations.spans import Event, Kind, Remark, Span
from sqlassay_server.formats.sources.conversations.threads import Glimpse, Origin
from sqlassay_server.formats.sources.conversations.tool_calls import Call
from sqlassay_server.formats.sources.conversations.turns import Turn, turns_in

_DEEPEST = 200


@dataclass(slots=True)
class _Told:
    """A span, with the turn that its messages end in."""

    span: Span
    above: list[Span]
    history: tuple[Message, ...]
    turn: Turn | None

    def follows(self, question: str) -> bool:
        return any(each.role == USER and each.text == question for each in self.history)


@dataclass(slots=True)
class Trace:
    id: str
    origin: Origin
    spans: dict[str, Span] = field(default_factory=dict)
    # Keys alone, so that exports may overlap.
    events: dict[Event, None] = field(default_factory=dict)

    @property
    def calls_a_model(self) -> bool:
        return any(span.kind is Kind.MODEL for span in self.spans.values())

    def remarks(self) -> list[Remark]:
        """For a trace without a turn, whose scores can only be of another's."""
        rated = (span for span in self.spans.values() if span.scores)
        return [Remark.of((*x.links, x.other_id), x.session, x.scores) for x in rated]

    def glimpses(self) -> Iterator[Glimpse]:
        self._join_events()
        spans = sorted(self.spans.values(), key=lambda span: (span.id != self.id, span.start))
        session = next((span.session for span in spans if span.session), "")
        told = [self._told(span) for span in spans]
        told = [x for x in told if all(y.kind is not Kind.ASIDE for y in (x.span, *x.above))]
        turns = list(_turns(told))
        held = {id for _, _, turn in turns for id in turn.ids}
        # What rates the trace, or a span around its turns, rates each of them.
        parents = {span.parent for span in spans}
        around = [
            span.id
            for span in spans
            if span.id not in held and (len(turns) == 1 or span.scores or span.id in parents)
        ]
        for opening, history, turn in turns:
            turn.ids += (self.id, *around)
            rated = (self.spans[id] for id in turn.ids if id in self.spans)
            turn.scores += (Given(self.origin.source, x) for span in rated for x in span.scores)
            origin = replace(self.origin, time=opening.start, session=opening.session or session)
            yield Glimpse(origin, history, turn)

    def _join_events(self) -> None:
        by_span = defaultdict(list)
        for event in sorted(self.events, key=lambda event: event.time):
            by_span[event.span].append(event)
        for id, events in by_span.items():
            span = self.spans.setdefault(id, Span(self.id, id, "", Kind.MODEL, events[0].time))
            span.sent = span.sent or tuple(each for event in events for each in event.sent)
            span.got = span.got or tuple(each for event in events for each in event.got)

    def _told(self, span: Span) -> _Told:
        above, inner = list[Span](), span
        # Langfuse's row for a whole trace has the trace's id, and stands above its roots.
        while inner.id != self.id and len(above) < _DEEPEST:
            if not (outer := self.spans.get(inner.parent) or self.spans.get(self.id)):
                break
            above.append(inner := outer)
        # A graph returns its whole state, the question included.
        is_whole = any(message.role == USER for message in span.got)
        history, own = split_at_last_turn(span.got if is_whole else span.sent + span.got)
        turn = next(iter(turns_in(own, self.origin.source)), None)
        if turn is None and span.kind is Kind.MODEL:
            # The question is within its system prompt, or was not recorded.
            turn = turns_in((Message(USER, "?"), *own), self.origin.source)[0]
            turn.question = ""
        return _Told(span, above, history, turn)


def _turns(told: list[_Told]) -> Iterator[tuple[Span, tuple[Message, ...], Turn]]:
    """The outermost span that is asked something holds a turn. Without one, the model's do."""
    heads: dict[str, _Told] = {}
    within: dict[str, list[_Told]] = defaultdict(list)
    for each in sorted(told, key=lambda each: len(each.above)):
        head = next((span.id for span in each.above if span.id in heads), "")
        is_in_tool = any(span.kind is Kind.TOOL for span in each.above)
        if not head and each.turn and each.span.kind is Kind.OTHER and not is_in_tool:
            heads[each.span.id] = each
            within[each.span.id] = []
        else:
            within[head].append(each)
    _adopt_strays(told, heads, within)
    found = []
    for head_id, members in within.items():
        groups = _groups(sorted(members, key=lambda each: each.span.start), head_id in heads)
        for group in groups:
            found += _turn(group, heads.get(head_id) if len(groups) == 1 else None)
    # Beside a turn with SQL, a call that stands alone and has none writes a title or picks a route.
    has_sql = any(turn.queries() for _, _, turn in found)
    for opening, history, turn in found:
        if not has_sql or history or turn.queries() or opening.id in heads:
            yield opening, history, turn


def _adopt_strays(
    told: list[_Told], heads: dict[str, _Told], within: dict[str, list[_Told]]
) -> None:
    """An export may lack a span's parent. It then works for the head that began last before it."""
    strays = {each.span.id: each for each in within.get("", ())}
    questions = [each.turn.question for each in strays.values() if each.turn and each.turn.question]
    asked = {head.turn.question for head in heads.values() if head.turn}
    if not heads or not all(x in asked or any(own in x for own in asked) for x in questions):
        return
    ids = [
        x.span.id
        for x in told
        if x.span.id in heads or (x.span.id in strays and (x.turn or x.span.sql))
    ]
    # Without times they stand as they were written, and an exporter writes a span when it ends.
    are_heads_last = ids[0] not in heads and ids[-1] in heads
    latest = next(id for id in ids if id in heads)
    for id in reversed(ids) if are_heads_last else ids:
        if id in heads:
            latest = id
        else:
            within[latest].append(strays[id])
    within.pop("", None)


def _groups(members: list[_Told], has_head: bool) -> list[list[_Told]]:
    groups: list[list[_Told]] = [[]]
    current: Turn | None = None
    for each in members:
        is_in_tool = any(span.kind is Kind.TOOL for span in each.above)
        if (
            (turn := each.turn)
            and turn.question
            and each.span.kind is Kind.MODEL
            and not is_in_tool
        ):
            # A sample without ids and times is one trace, and may lack the replies too.
            if current and (current.reply or not each.span.start):
                is_same = current.question in turn.question or turn.question in current.question
                is_follow_up = each.follows(current.question)
                if not is_same and (is_follow_up or not has_head):
                    groups.append([])
                    current = None
            if current is None or current.question == turn.question:
                current = turn
        groups[-1].append(each)
    return groups


def _turn(group: list[_Told], head: _Told | None) -> list[tuple[Span, tuple[Message, ...], Turn]]:
    models = [(x, x.turn) for x in group if x.turn and x.span.kind is Kind.MODEL]
    outer = [(x, own) for x, own in models if all(y.kind is not Kind.TOOL for y in x.above)]
    speakers = [(head, head.turn), *outer] if head and head.turn else outer
    speakers = list(dropwhile(lambda speaker: not speaker[1].question, speakers))
    if not speakers:
        return []
    opening, asking = speakers[0]
    members = [head, *group] if head else group
    turn = Turn(asking.question, _calls(members, head))
    # A head's own reply is the last word. Without one, the last call of the model has it.
    turn.reply = (asking.reply if head else "") or speakers[-1][1].reply
    for each in members:
        said = each.turn.reply if each.turn and each.span.kind is Kind.MODEL else ""
        turn.shown = extract_sql(said) or turn.shown
        turn.ids += filter(
            None, (each.span.id, each.span.other_id, *(each.turn.ids if each.turn else ()))
        )
        turn.scores += each.turn.scores if each.turn else ()
    turn.shown = "".join(opening.span.shown[-1:]) or turn.shown
    _count_costs(turn, members)
    history = next(
        (x.history for x, own in speakers if x.history and turn.question in own.question), ()
    )
    return [(opening.span, history, turn)]


def _calls(members: list[_Told], head: _Told | None) -> list[Call]:
    """Each once, though the model's spans repeat it and the tool's span tells of it too."""
    calls: dict[object, tuple[float, Call]] = {}
    for each in sorted(members, key=lambda each: each is head):
        if each.turn and (each.span.kind is Kind.MODEL or each is head):
            counts = Counter[object]()
            for call in each.turn.calls:
                counts[call[:2]] += 1
                key = call[:2], counts[call[:2]]
                time, known = calls.get(key, (each.span.end or each.span.start, call))
                calls[key] = time, call if call.failed else known
    unmatched = dict(calls)
    for each in _runs(members, head, {call.sql for _, call in calls.values() if call.sql}):
        span = each.span
        alike = [key for key, (_, call) in unmatched.items() if span.sql and call.sql == span.sql]
        named = [
            key for key, (_, call) in unmatched.items() if call.id and call.id == span.other_id
        ]
        if named or alike:
            time, call = unmatched.pop(found := (named or alike)[0])
            calls[found] = time, Call(call.id, call.sql or span.sql, call.failed or span.failed)
        elif span.sql:
            calls[span.id] = span.start, Call(span.other_id, span.sql, span.failed)
    return [call for _, call in sorted(calls.values(), key=lambda timed: timed[0])]


def _runs(members: list[_Told], head: _Told | None, called: set[tuple[str, ...]]) -> list[_Told]:
    """The spans that ran something: the tools', or else the innermost functions that took SQL."""
    tools = [x for x in members if x.span.kind is Kind.TOOL]
    if any(x.span.sql for x in tools):
        wrappers = {y.id for x in tools for y in x.above if y.sql and y.sql == x.span.sql}
        return [x for x in tools if x.span.id not in wrappers]
    parents = {y.id for x in members if x.span.sql or x.span.kind is Kind.MODEL for y in x.above}
    taking = [x for x in members if x.span.sql and x.span.id not in parents and x is not head]
    if called:
        return tools + [x for x in taking if x.span.sql in called]
    # A chain hands its query from step to step, so it counts once, and failed if any step did.
    return list({x.span.sql: x for x in sorted(taking, key=lambda x: x.span.failed)}.values())


def _count_costs(turn: Turn, members: list[_Told]) -> None:
    """A span may repeat the sum of those within it."""
    summing = {span.id for each in members if each.span.usage for span in each.above}
    for each in members:
        if each.span.id not in summing:
            turn.spend(None, each.span.usage)
    start = min((each.span.start for each in members if each.span.start), default=0)
    if start and (end := max(each.span.end for each in members)) > start:
        turn.seconds = end - start
