"""A schema's `pattern`: ECMA-262 syntax, run on the `regex` library with a time-out."""

from contextlib import suppress
from functools import lru_cache

import regex

from deg.spans import Span

TIMEOUT = 0.25
"""Seconds for one match. A pattern that backtracks for longer counts as not matching."""
MAX_PLACE = 300
"""The longest place that `places` reports, in code points; the cap keeps the search linear."""
MAX_EXPANSION = 200_000
"""`regex` unrolls counted repeats, so nested counts would otherwise exhaust memory."""

_PIECE = regex.compile(
    r"""\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}
    |\\u\{[0-9a-fA-F]{1,6}\}|\\[pP]\{[^}]*+\}|\\k<\w++>|\\c[A-Za-z]|\\.
    |\[:[a-z]++:\]|\[\^?|\{[0-9]++(?:,[0-9]*+)?\}|.""",
    regex.X | regex.S,
)
# ECMA-262's shorthands are ASCII, where Python's are Unicode.
_IN_CLASS = {
    r"\d": "0-9",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\w": "A-Za-z0-9_",
    r"\W": r"\x00-/:-@\[-\^`{-\U0010ffff",
}
_OUTSIDE = {escape: f"[{members}]" for escape, members in _IN_CLASS.items()} | {
    r"\b": r"(?a:\b)",
    r"\B": r"(?a:\B)",
    ".": r"[^\n\r\u2028\u2029]",
    "{": r"\{",
}
_LETTER = r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER})(?={_LETTER})", regex.V1)
_START = regex.compile(rf"{_LETTER}++|\S", regex.V1)
_TOKEN = regex.compile(rf"{_LETTER}++(?:[-_./:@+]{_LETTER}++)*+", regex.V1)
_WORD_END = r"(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"


def _escape(piece: str) -> str:
    if piece.startswith(r"\u{"):
        return rf"\U{int(piece[3:-1], 16):08x}"
    if piece.startswith(r"\u") and len(piece) == 12:
        pair = bytes.fromhex(piece.replace(r"\u", ""))
        return rf"\U{ord(pair.decode('utf-16-be')):08x}"
    if piece.startswith(r"\k<"):
        return rf"(?P={piece[3:-1]})"
    if piece.startswith(r"\c") and len(piece) == 3:
        return rf"\x{ord(piece[2]) % 32:02x}"
    return piece


def _translate(pattern: str, start: str, end: str) -> str:
    """The same pattern in `regex`'s syntax, with `start` and `end` for its anchors."""
    outside = _OUTSIDE | {"^": start, r"\A": start, "$": end, r"\Z": end, r"\z": end}
    out: list[str] = []
    in_class = False
    sizes, last = [0], 0  # unrolled size of each open group, and of the latest atom
    for piece in _PIECE.findall(pattern):
        if in_class:
            in_class = piece != "]"
            if piece == "]" and out[-1] in ("[", "[^"):
                out[-1] = "(?!)" if out[-1] == "[" else "(?s:.)"
            else:
                out.append("\\" + piece if piece in ("[", "[^") else _IN_CLASS.get(piece, piece))
                out[-1] = _escape(out[-1])
            continue
        in_class = piece in ("[", "[^")
        out.append(outside.get(piece) or _escape(piece))
        if piece == "(":
            sizes.append(0)
            continue
        if piece == ")" and len(sizes) > 1:
            last = sizes.pop()
        elif piece[0] == "{" and len(piece) > 1:
            last *= int(piece[1:-1].partition(",")[0][:12])
        else:
            last = 1
        sizes[-1] += last
        if sizes[-1] > MAX_EXPANSION:
            raise ValueError(f"its counted repeats come to more than {MAX_EXPANSION:,} characters")
    return "".join(out)


@lru_cache(maxsize=512)
def _compile(pattern: str, start: str = r"\A", end: str = r"\Z") -> regex.Pattern[str] | str:
    """The compiled pattern, or what is wrong with it."""
    try:
        return regex.compile(_translate(pattern, start, end), regex.V0)
    except regex.error as error:
        return str(error).partition(" at position")[0]  # that position is in the translation
    except RecursionError:
        return "its groups are nested too deeply"
    except (ValueError, OverflowError, KeyError) as error:
        return str(error)


def check_pattern(pattern: str) -> str | None:
    """What is wrong with the pattern, or None where it can be used."""
    compiled = _compile(pattern)
    return compiled if isinstance(compiled, str) else None


def satisfies(pattern: str, text: str) -> bool:
    """Whether the pattern matches anywhere in the text, as JSON Schema defines `pattern`."""
    compiled = _compile(pattern)
    try:
        return not isinstance(compiled, str) and bool(compiled.search(text, timeout=TIMEOUT))
    except TimeoutError:
        return False


def places(pattern: str, text: str) -> list[Span]:
    """Spans that satisfy the pattern and cut no word in two, sorted."""
    exact, loose = _compile(pattern), _compile(pattern, "", _WORD_END)
    if isinstance(exact, str) or isinstance(loose, str):
        return []
    found: set[Span] = set()

    def offer(start: int, end: int) -> None:
        end = start + len(text[start:end].rstrip())
        fits = 0 < end - start <= MAX_PLACE and not _INSIDE_WORD.match(text, end)
        if fits and exact.search(text[start:end], timeout=TIMEOUT):
            found.add((start, end))

    # One time-out ends the search: a pattern that is slow at one place is slow at most.
    with suppress(TimeoutError):
        token_ends: dict[int, int] = {}
        for token in _TOKEN.finditer(text):
            offer(*token.span())
            if token.end() - token.start() <= MAX_PLACE:
                token_ends.update(dict.fromkeys(range(token.start() + 1, token.end()), token.end()))
        for word in _START.finditer(text):
            start = word.start()
            line = text[start : start + MAX_PLACE + 1].splitlines()[0]
            if hit := loose.match(line, timeout=TIMEOUT):
                end = start + hit.end()
                if end not in token_ends or text[end - 1].isalnum():
                    offer(start, end)
                offer(start, token_ends.get(end, end))
    return sorted(found)
