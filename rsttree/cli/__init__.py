"""The command line: arguments, printing and exit codes. One module a command; heavy imports wait until it runs."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from rsttree.cli.plain import PlainCommand
from rsttree.errors import RstError, log
from rsttree.files import describe

COMMANDS = ["parse", "segment", "train", "eval", "benchmark", "convert", "show", "models"]
_PLAIN = ["convert", "eval", "show"]  # quick commands whose options have no ranges, callbacks or other checks
_BROKEN_PIPE = 141  # what a shell reports for a program that SIGPIPE ended


def _dispatch(arguments: list[str]) -> None:
    """A command that is named first runs as an app of its own, so that no other is imported."""
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    named = [name for name in arguments[:1] if name in COMMANDS]
    if not named:
        app.callback(no_args_is_help=True, context_settings=settings)(_options)
    for name in named or COMMANDS:
        register = app.command(name, cls=PlainCommand if name in _PLAIN else None, context_settings=settings)
        register(import_module(f"rsttree.cli.{name}").command)
    app(arguments[len(named) :], prog_name=" ".join(["rsttree", *named]))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rsttree {version('rsttree')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Parse text into Rhetorical Structure Theory trees; train, score, convert and draw them."""


class _Warnings(logging.Handler):
    """Prints each message once, on whatever standard error is at the time."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[int] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno < logging.WARNING:
            print(message, file=sys.stderr)
        elif hash(message) not in self.seen:
            self.seen.add(hash(message))
            complain(message, record.levelname.lower())


def complain(message: str, kind: str = "error") -> None:
    print(f"{kind}: {' '.join(message.splitlines())}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Run one command. This always ends in `SystemExit`."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(50_000)  # trees are many small objects without cycles, not worth searching every 700
    atexit.register(gc.freeze)  # or Python searches every module for cycles on its way out
    handler = _Warnings()
    log.addHandler(handler)
    try:
        try:
            _dispatch(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        sys.exit(_BROKEN_PIPE)
    except KeyboardInterrupt:
        sys.exit(130)
    except RstError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {describe(error)}" if error.filename else describe(error))
        sys.exit(1)
    finally:
        log.removeHandler(handler)
