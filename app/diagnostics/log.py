"""The log. It says where something went wrong, and never quotes what was being worked on."""

import faulthandler
import logging
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

LOG_NAME = "deg-desk.log"
_CRASH_NAME = "crash.log"
_MOST_BYTES = 500_000

_log = logging.getLogger(__name__)


class RedactingFormatter(logging.Formatter):
    """Messages are left out, as an exception's or a library's may quote a document."""

    def format(self, record: logging.LogRecord) -> str:
        head = f"{self.formatTime(record)} {record.levelname} {record.name}:{record.lineno}"
        error = record.exc_info and record.exc_info[1]
        return f"{head}\n{redacted_traceback(error)}" if error else head


class _PrivateLog(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return _open_private(Path(self.baseFilename))


def _open_private(path: Path) -> TextIOWrapper:
    path.touch(0o600)
    return path.open("a", encoding="utf-8")


def redacted_traceback(error: BaseException) -> str:
    """The classes and stacks of an error and its causes, the first cause first."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and not any(link is each for each in chain):
        chain.append(link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return "\n\nwhich led to:\n".join(map(_stack, reversed(chain)))


def _stack(error: BaseException) -> str:
    frames = [
        f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if len(frames) > 80:
        frames[40:-40] = [f"  ({len(frames) - 80:,} more)"]
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    number = f" (errno {error.errno})" if isinstance(error, OSError) and error.errno else ""
    return "\n".join([*frames, kind + number])


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    """Uncaught errors on any thread are logged, and a crash of the process leaves its stacks."""
    with ExitStack() as stack:
        handlers: list[logging.Handler] = [logging.StreamHandler()]
        with suppress(OSError):  # The window works without a log.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            handlers.append(_PrivateLog(folder / LOG_NAME, "a", _MOST_BYTES, 1))
            if not faulthandler.is_enabled():
                faulthandler.enable(stack.enter_context(_open_private(folder / _CRASH_NAME)))
                stack.callback(faulthandler.disable)
        # A desktop may keep standard error in its own journal, so only a terminal gets messages.
        for handler in handlers[sys.stderr.isatty() :]:
            handler.setFormatter(RedactingFormatter())
        for handler in handlers:
            handler.setLevel(logging.WARNING)
            logging.root.addHandler(handler)
            stack.callback(handler.close)
            stack.callback(logging.root.removeHandler, handler)
        stack.callback(setattr, sys, "excepthook", sys.excepthook)
        stack.callback(setattr, threading, "excepthook", threading.excepthook)
        sys.excepthook = _log_uncaught
        threading.excepthook = lambda at: _log_uncaught(at.exc_type, at.exc_value, at.exc_traceback)
        yield


def _log_uncaught(
    kind: type[BaseException], error: BaseException | None, _: TracebackType | None
) -> None:
    _log.error("An error was not caught", exc_info=error or kind())
