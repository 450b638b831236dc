"""Sorts the keywords of `evaluate` into the run, its gate and its function."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlassay.client.arguments import AnyPath, AnyRun, file_of, request_of, run_name
from sqlassay.client.errors import bad_input
from sqlassay.names import stands_for_a_run
from sqlassay.v1.common_pb2 import File
from sqlassay.v1.results_pb2 import Change
from sqlassay.v1.runs_pb2 import CreateRunRequest, Function, Gate, ResumeRunRequest

_OF_GATE = set(Gate.DESCRIPTOR.fields_by_name)
_OF_FUNCTION = set(Function.DESCRIPTOR.fields_by_name) - {"key", "name"}
_OF_RUN = set(CreateRunRequest.DESCRIPTOR.fields_by_name) - {"parent", "agent", "function"}
_OF_RESUME = set(ResumeRunRequest.DESCRIPTOR.fields_by_name) - {"name", "function"}


def create_request(
    product: str, options: Mapping[str, Any], *, of_function: bool
) -> CreateRunRequest:
    """All but its agent. It has a `function` only where it is `of_function`."""
    known = {"baseline", "cases", *_OF_GATE, *_OF_FUNCTION, *_OF_RUN}
    for name in sorted(options.keys() - known):
        raise bad_input(f"evaluate has no option `{name}`. It has {', '.join(sorted(known))}.")
    given = {name: value for name, value in options.items() if value is not None}
    if "cases" in given:
        given["case_ids"] = given.pop("cases")
    if "baseline" in given:
        given |= _baseline(given.pop("baseline"))
    if isinstance(forgiven := given.get("forgive"), str | list | tuple | set):
        given["forgive"] = list(map(_change, [forgiven] if isinstance(forgiven, str) else forgiven))

    def among(names: set[str]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if name in names}

    request = request_of(CreateRunRequest, parent=product, **among(_OF_RUN))
    request.gate.MergeFrom(request_of(Gate, **among(_OF_GATE)))
    for name in ("case_ids", "tags"):
        # To the backend that means all, which is not what a filter that left none had in mind.
        if name in given and not getattr(request, name):
            raise bad_input(f"The list of {name.replace('_ids', 's')} is empty. For all, omit it.")
    if of_function:
        request.function.CopyFrom(request_of(Function, **among(_OF_FUNCTION)))
    elif stray := sorted(among(_OF_FUNCTION)):
        raise bad_input(f"`{stray[0]}` is a setting of a function, and this agent is none.")
    return request


def resume_request(run: AnyRun, options: Mapping[str, Any]) -> ResumeRunRequest:
    given = {name: value for name, value in options.items() if value is not None}
    if frozen := sorted(given.keys() - _OF_RESUME):
        raise bad_input(
            f"A resumed run keeps its cases, gate and settings. Leave out {', '.join(frozen)}."
        )
    return request_of(ResumeRunRequest, name=run_name(run), **given)


def _baseline(baseline: AnyRun | AnyPath | File) -> dict[str, object]:
    # The frame of an earlier evaluation stands for its run.
    baseline = getattr(baseline, "run", baseline)
    if not isinstance(baseline, str | os.PathLike | File):
        return {"baseline_run": run_name(baseline)}
    if baseline == "":
        raise bad_input('`baseline` is empty. Give a run, a JSON report, or "pinned".')
    if baseline == "pinned":
        return {"baseline_run": baseline}
    if isinstance(baseline, str) and not stands_for_a_run(baseline.removeprefix("runs/")):
        baseline = Path(baseline)
    if isinstance(baseline, os.PathLike | File):
        return {"baseline_report": file_of(baseline)}
    return {"baseline_run": run_name(baseline)}


def _change(cause: object) -> object:
    """From the words of `--forgive`."""
    if not isinstance(cause, str):
        return cause
    name = f"CHANGE_{cause.upper().replace('-', '_').removeprefix('CHANGE_')}"
    if name not in Change.keys():  # noqa: SIM118 (it is no mapping)
        raise bad_input(f'`forgive` takes "data-moved" and "edited", and not `{cause}`.')
    return Change.Value(name)
