"""Names of resources and of formats, as the API spells them."""

import re
from urllib.parse import quote, unquote

REPORT_FORMATS = ("csv", "json", "junit", "markdown", "html", "xlsx")
_RUN = re.compile(r"#?[0-9]+|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


def product_name(product: str) -> str:
    return f"products/{quote(product, safe='')}"


def product_id(name: str) -> str:
    return name.removeprefix("products/")


def case_name(product: str, case_id: str) -> str:
    return f"{product_name(product)}/cases/{quote(case_id, safe='')}"


def run_name(run: str | int) -> str:
    """From a run's id, or its number with or without the "#" that screens show."""
    return f"runs/{quote(str(run).removeprefix('#'), safe='')}"


def stands_for_a_run(text: str) -> bool:
    """Where a file could be meant too."""
    return _RUN.fullmatch(text) is not None


def result_name(run: str | int, case_id: str, attempt: int = 1) -> str:
    return f"{run_name(run)}/cases/{quote(case_id, safe='')}/attempts/{attempt}"


def result_ids(name: str) -> tuple[str, str]:
    """The ids of the run and the case in a result's name."""
    run, _, rest = name.partition("/cases/")
    return unquote(run.removeprefix("runs/")), unquote(rest.partition("/")[0])
