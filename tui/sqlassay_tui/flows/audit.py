"""Auditing the expected SQL."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from rich.text import Text

from sqlassay.v1.audit_pb2 import AuditCasesRequest, AuditCasesResponse
from sqlassay.v1.cases_pb2 import Case
from sqlassay_tui.dialogs.question import Question
from sqlassay_tui.dialogs.reader import Reader
from sqlassay_tui.shell import Shell
from sqlassay_tui.state.background import follow, in_thread
from sqlassay_tui.state.workspace import Workspace
from sqlassay_tui.text.lines import block, joined, labelled, line, progress_text
from sqlassay_tui.wording import counted, models_covered

_NAMED = 3


def audit(
    shell: Shell, workspace: Workspace, cases: Sequence[Case], *, accept_drift: bool = False
) -> None:
    """No `cases` means all."""
    request = AuditCasesRequest(
        parent=workspace.product.name,
        case_ids=[case.case_id for case in cases],
        accept_drift=accept_drift,
    )

    async def load() -> list[Text]:
        found = await audited(shell, request, reader)
        workspace.put_cases([])
        return _report(found, shell.keymap.key("filter"), is_whole=not cases)

    reader = Reader("Audit", load, "Executing the expected SQL…", hang=2)
    shell.push_screen(reader)


def accept_drift(shell: Shell, workspace: Workspace, cases: Sequence[Case]) -> None:
    drifted = [case for case in cases if any(each.kind == "drifted" for each in case.findings)]
    if not drifted:
        shell.say(f"No such case has drifted. {shell.keymap.key('audit')} audits them again.")
        return
    accept = partial(audit, shell, workspace, drifted, accept_drift=True)
    heading = f"Accept the drift of {counted(len(drifted), 'case')}?"
    message = "What their expected SQL gives today is taken as right from now on."
    shell.push_screen(Question(heading, message, {"Accept": accept, "Cancel": None}))


async def audited(shell: Shell, request: AuditCasesRequest, reader: Reader) -> AuditCasesResponse:
    """The whole audit, with its progress shown. Closing the reader stops the queries."""
    whole, stop = AuditCasesResponse(), f"{shell.keymap.key('close')} stops it."

    def take(step: AuditCasesResponse) -> None:
        whole.MergeFrom(step)
        reader.report(f"{progress_text(step.checked_cases, step.total_cases, 'case')}\n{stop}")

    await follow(await in_thread(shell.client.audit.AuditCases, request), take)
    return whole


def _report(found: AuditCasesResponse, filter_key: str, *, is_whole: bool) -> list[Text]:
    # Case ids by kind, and then by what is said of them.
    by_kind: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    counts = Counter[str]()
    for case in found.cases:
        for finding in case.findings:
            by_kind[finding.kind][finding.detail].append(case.case_id)
            counts[finding.kind] += 1
    kinds = [kind for kind, _ in counts.most_common()]
    headings = [line(f"{kind} {counts[kind]:,}", "review") for kind in kinds]
    share = f"Findings on {len(found.cases):,} of {counted(found.total_cases, 'case')}"
    paragraphs = [joined([line(share, "strong"), *headings])]
    if kinds:
        advice = f"The filters ({filter_key}) is:flagged and finding:{kinds[0]} list them."
        paragraphs.append(line(advice, "muted"))
    tables, what = found.uncovered_tables, "table"
    if found.total_models:
        tables, what, models = found.uncovered_other_tables, "other table", found.uncovered_models
        paragraphs += [Text(), line(models_covered(found.total_models, len(models)), "heading")]
        paragraphs += [block(f"  No case reads: {', '.join(models)}")] * bool(models)
    if tables:
        title = line(f"{counted(len(tables), what)} that no case reads", "heading")
        paragraphs += [Text(), title, block(f"  {', '.join(tables)}")]
    elif is_whole and found.total_cases and not found.total_models:
        paragraphs += [Text(), line("Every table is read by some case.", "muted")]
    for kind, heading in zip(kinds, headings, strict=True):
        paragraphs += [Text(), heading]
        paragraphs += [labelled(f"  {_few(ids)}", said) for said, ids in by_kind[kind].items()]
    return paragraphs


def _few(case_ids: list[str]) -> str:
    more = f" and {len(case_ids) - _NAMED:,} more" * (len(case_ids) > _NAMED)
    return f"{', '.join(case_ids[:_NAMED])}{more}:"
