"""Joins what lines and traces tell into conversations in which each turn comes once."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from sqlassay_server.formats.sources.conversations.messages import USER, Message
from sqlassay_server.formats.sources.conversations.turns import Turn, turns_in

# How far back in a session a repeated turn is looked for.
_FURTHEST = 200
_FEWEST_SHARING_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Origin:
    source: str
    place: str
    # Seconds since 1970, or 0.
    time: float = 0
    session: str = ""
    user: str = ""


@dataclass(frozen=True, slots=True)
class Glimpse:
    """A conversation as far as one line or trace knew it."""

    origin: Origin
    # The messages before its last turn, which other glimpses share.
    history: tuple[Message, ...]
    last: Turn
    # Whether it records a call of the model, and not a conversation as it was saved.
    is_request: bool = True

    @property
    def depth(self) -> int:
        return sum(message.role == USER for message in self.history)

    def turns(self) -> list[Turn]:
        self.last.is_hearsay = False
        turns = [*turns_in(self.history, self.origin.source), self.last]
        for turn in turns:
            turn.time = self.origin.time
        return turns


@dataclass(slots=True)
class Thread:
    origin: Origin
    turns: list[Turn] = field(default_factory=list)
    is_of_requests: bool = True


def threads_of(glimpses: Iterable[Glimpse]) -> list[Thread]:
    """Oldest first, and in the order of the files where they tell no times."""
    sessions: dict[str, list[Glimpse]] = defaultdict(list)
    order: dict[Origin, int] = {}
    for glimpse in glimpses:
        sessions[glimpse.origin.session].append(glimpse)
        order.setdefault(glimpse.origin, len(order))
    threads = [*_by_messages(sessions.pop("", [])), *map(_of_session, sessions.values())]
    _drop_examples(threads)
    return sorted(threads, key=lambda thread: (thread.origin.time, order[thread.origin]))


def _of_session(glimpses: list[Glimpse]) -> Thread:
    is_timed = all(each.origin.time for each in glimpses)
    glimpses.sort(key=lambda each: (each.origin.time if is_timed else 0, each.depth))
    thread = Thread(glimpses[0].origin, [], glimpses[0].is_request)
    turns = thread.turns
    for glimpse in glimpses:
        *history, last = glimpse.turns()
        start = max(0, len(turns) - len(history) - _FURTHEST)
        is_first = not turns
        matched = False
        for told in history:
            alike = [at for at in range(start, len(turns)) if _is_asked_alike(turns[at], told)]
            if alike:
                at = next((at for at in alike if turns[at].reply == told.reply), alike[0])
                turns[at].absorb(told)
                start, matched = at + 1, True
            # Anything else before the turns that are known is an example or a summary.
            elif is_first or matched or not glimpse.is_request:
                turns.append(told)
                start = len(turns)
        if turns and start < len(turns) and _goes_on(turns[-1], last):
            turns[-1].absorb(last)
        else:
            turns.append(last)
    return thread


def _is_asked_alike(known: Turn, told: Turn) -> bool:
    """A prompt may wrap the user's words in its own."""
    is_wrapped = known.question in told.question and known.reply == told.reply
    return known.question == told.question or is_wrapped


def _goes_on(known: Turn, told: Turn) -> bool:
    if known.question != told.question or not known.agrees_with(told):
        return False
    is_repeated = (known.reply, known.steps) == (told.reply, told.steps)
    return is_repeated or not (known.reply and told.reply)


def _by_messages(glimpses: list[Glimpse]) -> Iterator[Thread]:
    """Without an id, a glimpse continues a conversation that ends where its messages pass.

    Each end is continued only once, so two users who say the same remain two.
    """
    ends = _Ends()
    finished: dict[tuple[int, str], Turn] = {}
    glimpses.sort(key=lambda x: (x.depth, bool(x.last.reply), len(x.last.calls), x.origin.time))
    for glimpse in glimpses:
        turns = glimpse.turns()
        questions = (turn.question for turn in turns)
        _, *paths = accumulate(questions, _path, initial=hash(glimpse.origin.user))
        if (thread := ends.take(turns, paths)) is None:
            yield (thread := Thread(glimpse.origin, [], glimpse.is_request))
        for at, turn in enumerate(turns):
            if at < len(thread.turns):
                thread.turns[at].absorb(turn)
                continue
            # A turn that is asked again forks its conversation, and both keep what came before.
            known = finished.get((paths[at], turn.reply))
            if glimpse.is_request and turn.is_hearsay and known and known.agrees_with(turn):
                turn = known
            thread.turns.append(turn)
        if (last := thread.turns[-1]).reply:
            finished[paths[-1], last.reply] = last
        ends.add(thread, paths[-1])


class _Ends:
    """Conversations by their questions, and by how far their last turn has come."""

    def __init__(self) -> None:
        # One may wait under two keys, so it is in a box that is emptied when it is taken.
        self._waiting: dict[Hashable, deque[list[Thread]]] = defaultdict(deque)

    def add(self, thread: Thread, path: int) -> None:
        last, box = thread.turns[-1], [thread]
        self._waiting[path, last.reply, last.steps].append(box)
        if last.reply and last.calls:
            # For a history that leaves out the calls.
            self._waiting[path, last.reply, ()].append(box)

    def take(self, turns: list[Turn], paths: list[int]) -> Thread | None:
        for key in self._passed(turns, paths):
            boxes = self._waiting.get(key)
            while boxes:
                if box := boxes.popleft():
                    return box.pop()
        return None

    def _passed(self, turns: list[Turn], paths: list[int]) -> Iterator[Hashable]:
        """The places at which a conversation with these turns stood earlier, latest first."""
        for path, turn in zip(reversed(paths), reversed(turns), strict=True):
            steps, is_last = turn.steps, turn is turns[-1]
            if not is_last:
                yield path, turn.reply, steps
            is_further = bool(turn.reply) or not is_last
            for count in reversed(range(len(steps) + is_further)):
                yield path, "", steps[:count]


def _path(before: int, question: str) -> int:
    return hash((before, question))


def _drop_examples(threads: list[Thread]) -> None:
    """A prompt's examples look like turns, but open several conversations and are never asked."""

    def content(turn: Turn) -> Hashable:
        return turn.question, turn.reply, turn.steps

    asked = {content(turn) for each in threads for turn in each.turns if not turn.is_hearsay}
    counts = Counter(x for each in threads for x in set(map(content, each.turns)) - asked)
    are_varied = len({each.turns[-1].question for each in threads}) > 1
    # In saved conversations no turn but the last is seen being asked, so more is needed.
    of_all = max(_FEWEST_SHARING_EXAMPLES, len(threads) + (not are_varied))
    for thread in threads:
        fewest = 2 if thread.is_of_requests else of_all
        while counts[content(thread.turns[0])] >= fewest and not thread.turns[0].scores:
            del thread.turns[0]
