"""Results on standard output, and everything else on standard error."""

import codecs
import io
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import cast

from deg.documents import DocumentError

STDIN = "-"

# Lone surrogates cannot be encoded, and some readers split lines at the others.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# A file's name or a schema's words must not drive the terminal.
_UNSAFE_IN_MESSAGES = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class UsageError(Exception):
    """The command cannot start as it was given."""


def standard_input() -> io.BufferedReader:
    if sys.stdin is None:
        raise DocumentError("Standard input is closed.")
    return cast(io.BufferedReader, sys.stdin.buffer)


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def json_line(value: object, ascii_only: bool = False) -> str:
    text = json.dumps(value, ensure_ascii=ascii_only, allow_nan=False)
    return _UNSAFE_IN_JSON.sub(_escape, text) + "\n"


def stdout_is_utf8() -> bool:
    return codecs.lookup(getattr(sys.stdout, "encoding", None) or "ascii").name == "utf-8"


def emit(line: str) -> None:
    print(line, end="", flush=True)


def emit_text(line: str) -> None:
    """A line for people to read, which may quote a document."""
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"
    safe = _UNSAFE_IN_MESSAGES.sub(_escape, line).encode(encoding, "backslashreplace")
    emit(safe.decode(encoding) + "\n")


def check_output(flag: str, path: Path, read: Iterable[str | Path | None]) -> None:
    """Finds out now, not after the whole batch, that a file cannot or must not be written."""
    if any(_is_same_file(path, Path(each)) for each in read if each):
        raise UsageError(f"{flag} would overwrite {path}, which is an input")
    is_new = not os.path.lexists(path)
    try:
        path.open("a").close()
        if is_new:
            path.unlink()
    except OSError as error:
        raise UsageError(f"{path} cannot be written ({error.strerror}).") from None


def _is_same_file(one: Path, other: Path) -> bool:
    """Two names can be one file: a hard link, or another letter case on macOS and Windows."""
    try:
        return one.samefile(other)
    except OSError:
        return one.resolve() == other.resolve()


def _is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def _to_stderr(text: str) -> None:
    # Losing the messages is no reason to lose the results.
    with suppress(OSError):
        if sys.stderr is not None:
            encoding = sys.stderr.encoding or "ascii"
            sys.stderr.write(text.encode(encoding, "backslashreplace").decode(encoding))
            sys.stderr.flush()


def say(message: str) -> None:
    """A line that stays."""
    show_status("")
    _to_stderr(_UNSAFE_IN_MESSAGES.sub(_escape, message) + "\n")


def show_status(message: str) -> bool:
    """A line that the next one overwrites. False where there is no terminal to show it on."""
    if not _is_terminal():
        return False
    width = shutil.get_terminal_size().columns - 1
    _to_stderr(f"\r{_UNSAFE_IN_MESSAGES.sub(_escape, message)[:width]:<{width}}\r")
    return True
