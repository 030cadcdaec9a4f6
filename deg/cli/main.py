"""The entry point. Each subcommand is a module, which imports torch only inside `run`."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from typing import Protocol

from deg.api import FillError
from deg.cli import changes, evaluate, export, fill, models, read, schema, serve, teach, train
from deg.cli.console import UsageError, say
from deg.evaluation.cases import CaseError
from deg.forms import FormError
from deg.project import ProjectError
from deg.registry import RegistryError


class Command(Protocol):
    SUMMARY: str

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, args: argparse.Namespace) -> int:
        """Returns the exit status."""


COMMANDS: dict[str, Command] = {
    "fill": fill,
    "schema": schema,
    "eval": evaluate,
    "export": export,
    "changes": changes,
    "read": read,
    "serve": serve,
    "teach": teach,
    "models": models,
    "train": train,
}

_REFUSALS = (UsageError, CaseError, FillError, FormError, ProjectError, RegistryError)
"""Each ends a command with its message and status 2."""

# As a shell reports death by SIGINT and by SIGPIPE.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    try:
        args = _parser().parse_args(_join_negatives(sys.argv[1:] if argv is None else argv))
        return COMMANDS[args.command].run(args)
    except _REFUSALS as error:
        say(f"deg: {error}")
        return 2
    except KeyboardInterrupt:
        say("deg: interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except OSError as error:
        say(f"deg: {error}")
        _discard_output()
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="deg", description="Fill a form or a JSON Schema from documents with a local model."
    )
    parser.add_argument("--version", action="version", version=f"deg {_version()}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in COMMANDS.items():
        # With abbreviations, each new flag could break somebody's script.
        own = commands.add_parser(
            name, help=command.SUMMARY, description=command.SUMMARY, allow_abbrev=False
        )
        own.add_argument("--version", action="version", version=f"deg {_version()}")
        command.add_arguments(own)
    return parser


def _version() -> str:
    try:
        return version("deg-desk")
    except PackageNotFoundError:
        return "(not installed)"


def _join_negatives(argv: Sequence[str]) -> list[str]:
    """argparse takes the value in `--default-offset -05:00` for a flag, unless joined by `=`."""
    joined: list[str] = []
    for word in argv:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-\.?\d", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _discard_output() -> None:
    """Python flushes standard output on leaving, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
