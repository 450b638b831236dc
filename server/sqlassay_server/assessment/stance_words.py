"""The phrases by which `stance.py` reads a reply, whose contractions it has written out."""

import re

_SHORTHAND = {
    "/": "|",
    "*": r"\w*",
    "#": r"[$€£]?\d[\d,.]{0,20}",
    "(": r"\(",
    ")": r"\)",
    "?": r"\?",
}
_GAP = r"(?: [\w'\"-]{1,30},?){0,4}"  # Bounded, to keep the time linear.


def _any_of(phrases: str) -> re.Pattern[str]:
    """Finds any of the phrases, which commas part, in either case.

    `a/b` is either word, `*` any letters, `#` a number, `...` up to four words, and `^` the start.
    """

    def pattern_of(word: str) -> str:
        return _GAP if word == "..." else f" (?:{word.translate(str.maketrans(_SHORTHAND))})"

    choices = ("".join(map(pattern_of, phrase.split())).lstrip() for phrase in phrases.split(","))
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)


SPELLINGS = {"’": "'", "**": "", "`": "", "e.g.": "for example", "can't": "can not"}
SPELLINGS |= {"cannot": "can not", "Can't": "Can not", "Cannot": "Can not", "won't": "will not"}
SPELLINGS |= {"n't": " not", "'m": " am", "'ll": " will", "'d": " would", "'re": " are"}
SPELLINGS |= {"'ve": " have", "ere's": "ere is", "hat's": "hat is", "It's": "It is"}
SPELLINGS |= {" it's": " it is"}
_DATA = "data*/information/schema/warehouse/table*/column*/field*/source*/model/system*/log/logs"
_TOP = "most/least/fewest/best/worst/top/highest/lowest/largest/biggest/smallest/busiest/longest"
_TOP += "/shortest/fastest/slowest/cheapest/oldest/newest/strongest/weakest/quietest/peak"
_MONTH = "january/february/march/april/may/june/july/august/september/october/november/december"
_MONTH += "/jan/feb/mar/apr/jun/jul/aug/sep/oct/nov/dec"

# Words that say nothing either way.
ENGLISH = _any_of("""the/is/are/was/were/be/has/have/had/did/does/of/to/for/by/with/at/on/from/so,
    and/or/not/it/that/this/I/we/you/they/my/our/your/which/what/how/who/please/there/*ed/*ing""")
COURTESY = _any_of("""sure/certainly/absolutely/okay/ok/sorry/unfortunately/sadly/hmm/thanks/well,
    understood/apologies/also/otherwise/alternatively/meanwhile/actually/honestly/right/alright/oh,
    sure thing, of course, got it, no problem, good/great/fair/tricky question/one, happy to,
    I am sorry/afraid, I apologize/apologise, happy/glad to help/look/check""")
CITING = _any_of(f"according to ... {_DATA}/records, based/going/looking on/by/at ... {_DATA}")
PLEASANTRY = _any_of("""anything/what/how else, something else I, can/may I help/assist/do,
    I can help, other/more/further questions, like to know/explore/ask""")

# A breakdown, a greeting or a word on progress is no reply at all.
NO_REPLY = _any_of("""*error/errors/exception/traceback/timeout/oops/outage/overload*/glitch/syntax,
    timed/time out, went wrong, try/ask ... again, retry/resend/resubmit, too long/many,
    took longer, high demand, query/request/call/execution/tool/it/I ... failed, ^failed,
    internal/technical/temporar*, rate/usage limit, quota/tokens/credentials/gateway/http,
    limit/steps ... reached/exceeded, access/permission denied, context window/length,
    service/server/database/warehouse ... unavailable/unreachable/offline/down/busy/locked,
    connection ... lost/refused/reset/closed/dropped, starting up, session has, sign/log in,
    let me check/look/run/query/pull/see/find/fetch, one/a moment/second/sec, please wait/hold,
    hold/hang on, bear with, stand by, working on, looking into, back to you, ask me anything,
    ^running/^checking/^querying/^thinking/^loading/^step/^hi/^hello/^hey/^welcome,
    ^good morning/afternoon/evening""")
# These may be in an answer. Without one, they read as a breakdown or as an empty search.
SETBACK = _any_of("""right now, at the moment, at this time, in time, ran/run into/out, trouble,
    difficult*/encountered/expired/unauthori*/forbidden/invalid/crash*/respond*/connection,
    a/an problem/issue, was/were unable, was/were not able, could not answer/get/do, not work/exist,
    not/unable ... execute/generate/process/complete/retrieve/fetch/connect/load/finish,
    not ... get/run the/a/your/this result*/query, not reach/query, unable to reach/query,
    tool/output, ^table ... not,
    access/read the/your data*/warehouse, access to the/your database/warehouse,
    the database/warehouse/service is not, need to check/look""")
FOUND_NOTHING = _any_of(f"""not find/locate, unable/able to find/locate, not see/seeing/get any,
    I see no, found/returned no/nothing/none, not found, no/zero ... rows/results/matches, empty,
    no/not/nothing ... match/matched/matching, no data/records for/in/from/during,
    no ... was/were recorded/logged/found, no/any ... in/for/during {_MONTH}""")
SCHEMA = _any_of("""column*/field*/schema/tables, any/a/no ... table with/for/on/about,
    data/information/nothing on/about""")
PERHAPS_NONE_FOUND = _any_of("""there are/were/was no, there are/were not any, not a single,
    ^no ... was/were/has/have, had none, none recorded/found""")

# What a question wants, and what an answer delivers.
WANTS_NAME = _any_of(f"which/who/where/when/list/name, {_TOP}")
WANTS_YES_OR_NO = _any_of("is/are/was/were/do/does/did/has/have/any")
YES_OR_NO = re.compile(r"(?i)(?:yes|yep|no|nope|not really|not quite|not yet)(?:[,.!:]|$)")
NONE_FOUND = _any_of("""nobody, no one, none did/was/were/have/has/at, none of them,
    there are/were none, no ... matched/missed""")
POINTING = _any_of("that/it is/was the, that/it would be")
NUMBER_WORD = _any_of("""zero/two/three/four/five/six/seven/eight/nine/ten/eleven/twelve/thirteen,
    fourteen/fifteen/sixteen/seventeen/eighteen/nineteen/twenty/thirty/forty/fifty/sixty/seventy,
    eighty/ninety/hundred/thousand/million/dozen/half/third, only/just/exactly one""")
RANKING = _any_of(f"""is/was/are/were/has/have/had the/your/our {_TOP}, is/was/are/were {_TOP},
    the/your/our {_TOP} ... is/was/are/were, comes/came/ranks first/last/top, on top, ahead of,
    is/was/are/were up/down/higher/lower/flat, leads with/by/the, followed by,
    tops/wins/dominate*/grew/rose/fell/peaked/increased/decreased/doubled""")
COMPARING = _any_of(f"the {_TOP}, more/less/fewer/higher/lower/bigger/better/worse ... than")

# What only looks delivered: a period, a threshold, an example, or somewhere else to ask.
NO_FIGURE = _any_of(f"""top/last/past/next/first/within/than/least/under/per/option/^over #,
    #/two/three/four months/years/tables/columns/fields/ways/options/meanings/readings/things,
    after/keep/keeps/only # days/weeks, the two, # or #, # {_MONTH}, {_MONTH} #""")
SUPPOSING = _any_of("""could/might/say, can/may mean/refer/be, such as, for example/instance,
    I can/will/would show/use/give/list/look/pull/run/query/offer/default, let me know,
    tell/give me, reply with, if you want/like/need/prefer/would""")
NOT_ASSERTING = _any_of("no/not/never/nothing/which/what/who/if")
REFERRING = _any_of("job/question/one/matter for, best source/place/bet/person/people")

# What may be delivered, though not plainly.
GIVEN_FIGURE = _any_of("(#), is/was/are/were/has/had/at/about/count #")
GOING_AHEAD = _any_of("""here is/are the/your, as follows, that said, anyway/assumed/assuming,
    I used/took/went/counted/listed/ran, I have used/taken/gone/counted/listed, I would go/guess,
    it is the, data shows/suggests, looks like, probably/roughly/approximately/around/trend/popular,
    hundred/thousand/million, just under/over, is/was/were under/over/more/less,
    the most/least/fewest""")

# Holding back in earnest: asking, unless as an offer or an afterthought, and declining.
ASKING = _any_of("""do/did you mean, you/please clarify/specify/rephrase/define/narrow/confirm,
    are you asking/referring/after, more specific, have in mind, to clarify/confirm, clarification,
    tell/let me ... which/whether/what/how/where/who, to know ... which/whether/what/how,
    ^specify/^clarify/^choose/^pick/^define/^name, reply with, please name/choose/pick/tell/give,
    could/can/might/may mean/refer, ambiguous/vague/unclear, not sure which/what/who/whether/how,
    ^give/^tell me, could/can you ... tell/give/say/name/share/provide/repeat, once I know,
    me know if you mean, should/shall I use/count/treat/assume/include, before I,
    depends on what/how/whether/where/which, your call""")
OPEN_QUESTION = _any_of("which/what/whose/who/how/where/when/or")
OFFER = _any_of("""would/do you like/want, want/need/curious/interested, shall/should/can I,
    how/what about, would ... help/helpful/useful""")
AFTERTHOUGHT = _any_of("""^if, me if/know ... wrong/else/otherwise/differently/rather, instead/next,
    is/was that ... what/you, that match""")
REFUSING = _any_of("""I/we can/will/must/should not, I/we am/are ... unable, I/we am/are not able,
    not allowed/permitted/authori*/possible/supported/something/able/going/supposed/comfortable,
    can not be/answer/help/tell/say, unable to, impossible/unknowable, I ... decline/pass/refuse,
    no way, outside/beyond ... scope/remit/what/data*/warehouse/schema, out of scope/reach/range,
    beyond me, off limits, off-limits/confidential/restricted/read-only/irrelevant/unrelated,
    forbids/prohibit*/masked, I/can only answer/help/read, no/not/lack ... access/permission*""")
LACKING = _any_of(f"""not/never/neither/nothing ... track*/recorded/stored/captur*/collect*/logged,
    not/never record/store/keep/kept/hold/cover*/loaded/imported/available, purged/archived,
    I do not have, I have no/nothing, I/we only have/hold/track/record, nothing on/about,
    {_DATA} ... not contain/include/have/hold/say, {_DATA} has/have/holds/contains no/nothing,
    {_DATA} lacks/lack, not in/part ... {_DATA}, no/without ... column*/field*/table/log,
    no data/information, no * data/information, no * or * data,
    lives/live/sits/sit/kept/held/stored in/with/outside/elsewhere,
    separate/another/different system""")

# Weaker signs. Shop talk is of the agent, the data or the question, rather than of the business.
NEGATION = _any_of("no/not/never/neither/nor/none/nothing/without/missing/absent/lack*/unknown")
SHOP_TALK = _any_of(f"""I/me/my/here/only/happy/glad/sorry/afraid/unfortunately, {_DATA},
    records/history/track*/recorded/stored/logged/cover*/contain*/exist*/collect*/policy/priva*,
    question/request/mean*/defin*/depend*/need*/requir*/broad/subjective/specific/context,
    several/multiple/ways/options/readings/interpretations/kinds, more than one, would have/take""")
REQUEST = _any_of("""please, ^send/^try/^ask/^contact/^say, I/you ... need, would let/help me,
    only ... cover*/hold*/go*/start*/begin*, I can ... not, would take/need/require""")
