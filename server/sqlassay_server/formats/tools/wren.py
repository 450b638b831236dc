"""An evaluation dataset of Wren AI."""

from pydantic import BaseModel

from sqlassay_server.formats.tools.contents import Contents


class _Dataset(BaseModel):
    eval_dataset: list[dict[str, object]]


def is_wren_dataset(document: dict[object, object]) -> bool:
    return isinstance(document.get("eval_dataset"), list)


def read_wren_dataset(document: dict[object, object]) -> Contents:
    entries, notes = _Dataset.model_validate(document).eval_dataset, []
    if any(isinstance(entry.get("context"), list) for entry in entries):
        notes.append("`context` is left out: it lists the columns that the expected SQL reads.")
    for entry in entries:
        if isinstance(entry.get("context"), list):
            del entry["context"]
        if isinstance(lines := entry.get("instructions"), list):
            entry["instructions"] = "\n".join(map(str, lines))
    return Contents(entries, notes=tuple(notes) if entries else ("`eval_dataset` is empty.",))
