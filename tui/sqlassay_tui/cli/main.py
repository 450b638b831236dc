"""The entry point."""

import gc
import io
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    # Loading libraries makes many objects and no garbage.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # Read once, as gRPC loads. Its own log lines would run through messages and the screen.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    from sqlassay.client import SqlassayError
    from sqlassay_tui.cli.diagnostics import Exit, fail, fail_with

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if any(argument != argument.encode(errors="replace").decode() for argument in arguments):
        fail("An argument is not valid UTF-8.")
    try:
        try:
            _dispatch(_without_connection_options(arguments))
        finally:
            print(end="", flush=True)
    except SqlassayError as error:
        fail_with(error)
    # Such as a full disk behind stdout. Python's own status for it, 1, would read as a failed gate.
    except OSError as error:
        # Or the exit would try again to write what is left.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            sys.exit(Exit.UNFINISHED)
        fail(f"Could not finish: {error}.", Exit.UNFINISHED)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    finally:
        # Spares the exit a last walk through all of them.
        gc.freeze()


def _without_connection_options(arguments: list[str]) -> list[str]:
    """Moves them, wherever they stand, into the variables that every Client reads."""
    from sqlassay_tui.cli.commands import CONNECTION_OPTIONS, GIVEN_TWICE
    from sqlassay_tui.cli.diagnostics import fail

    rest, remaining, given = [], iter(arguments), dict[str, str]()
    for argument in remaining:
        name, equals, value = argument.partition("=")
        if argument == "--":
            rest += [argument, *remaining]
        elif name not in CONNECTION_OPTIONS:
            rest.append(argument)
        elif value := value if equals else next(remaining, ""):
            if given.setdefault(name, value) != value:
                fail(GIVEN_TWICE.format(name))
            os.environ["SQLASSAY" + name[1:].upper().replace("-", "_")] = value
        else:
            fail(f"{name} needs a value.")
    return rest


def _dispatch(arguments: list[str]) -> None:
    from sqlassay_tui.cli.commands import COMMANDS, answer_tab, run_command
    from sqlassay_tui.cli.launch import open_ui

    match arguments:
        case [] if os.environ.get("_SQLASSAY_COMPLETE"):
            answer_tab()
        case []:
            open_ui(None)
        case [word] if not word.startswith("-") and word not in COMMANDS:
            open_ui(word)
        case ["--json", *rest]:
            run_command([*rest, "--json"])
        case _:
            run_command(arguments)
