"""JSON text read with the place of every value, and its faults told in plain words."""

import json
import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from deg.limits import MAX_DIGITS, MAX_NESTING, MAX_SCHEMA_VALUES
from deg.schema.values import Loc, shown
from deg.spans import Span

_SPACE_OR_COMMENT = re.compile(r"(?:[ \t\r\n]++|(?://|#)[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+')
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_WORD = re.compile(r"[\w$.+-]+")
_LINE_END = re.compile(r"\r\n?|\n")
_LITERALS = {"true": True, "false": False, "null": None}
_CLOSERS = {"{": "}", "[": "]"}
_CURLY = "“”„‟«»″＂"
_ADVICE = {
    **dict.fromkeys(_CURLY, 'use a straight quote (") in place of this curly one'),
    **dict.fromkeys("'‘’", 'use double quotes (") in place of single ones'),
    **dict.fromkeys("/#", 'JSON has no comments; remove this, or put it in a "description"'),
    "`": "remove the backticks; only the JSON itself belongs here",
    ";": "use a comma in place of this semicolon",
}


class JsonFault(ValueError):
    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.span = span


@dataclass(frozen=True)
class JsonText:
    value: Any
    values: dict[Loc, Span]
    keys: dict[Loc, Span]
    """For a member of an object, where its name is written."""


def line_of(text: str, offset: int) -> int:
    """Counted from 1, whatever the line endings."""
    return len(_LINE_END.findall(text, 0, offset)) + 1


def repeated_key(text: str, key: str, span: Span, earlier: Span) -> JsonFault:
    line = line_of(text, earlier[0])
    return JsonFault(span, f"{shown(key)} is already on line {line}; rename or remove one")


def invisible_character(text: str, at: int) -> JsonFault:
    return JsonFault((at, at + 1), f"remove this invisible character (U+{ord(text[at]):04X})")


@lru_cache(maxsize=2)  # An edit reads the text that was last checked.
def read_json(text: str) -> JsonText:
    """Raises `JsonFault` at the first fault. A repeated key is a fault: it would lose a value.

    Comments and trailing commas are allowed. The result is shared, so it must not be changed.
    """
    return _JsonReader(text).read()


class _JsonReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 1 if text.startswith("\ufeff") else 0
        self._values: dict[Loc, Span] = {}
        self._keys: dict[Loc, Span] = {}
        self._open: list[int] = []
        self._closed: list[Span] = []

    def read(self) -> JsonText:
        if not self._peek():
            raise JsonFault((0, 0), "there is nothing here yet")
        value = self._value(())
        if char := self._peek():
            if char in "}]":
                raise self._here(f"this {char} closes nothing; remove it")
            if char == ":":
                raise JsonFault(self._values[()], "a { is missing before this name")
            if char == "," and self._text[self._at + 1 :].strip():
                raise self._here("more follows the end; look for a closing bracket too many above")
            raise self._unexpected("there is more after the end; remove it")
        return JsonText(value, self._values, self._keys)

    def _peek(self) -> str:
        if (char := self._text[self._at : self._at + 1]) not in " \t\r\n/#":
            return char
        if space := _SPACE_OR_COMMENT.match(self._text, self._at):
            self._at = space.end()
        if self._text.startswith("/*", self._at):
            raise self._here("this comment is never closed; a */ is missing")
        return self._text[self._at : self._at + 1]

    def _value(self, loc: Loc) -> Any:
        char, start = self._peek(), self._at
        if len(self._values) >= MAX_SCHEMA_VALUES:
            raise self._here(f"there are more than {MAX_SCHEMA_VALUES:,} values")
        value: Any
        if char in _CLOSERS:
            value = self._container(loc, _CLOSERS[char])
        else:
            value = self._string() if char == '"' else self._word()
        self._values[loc] = (start, self._at)
        return value

    def _container(self, loc: Loc, closer: str) -> Any:
        if len(loc) >= MAX_NESTING:
            raise self._here(f"brackets are nested more than {MAX_NESTING} levels deep")
        self._open.append(self._at)
        self._at += 1
        members: dict[str | int, Any] = {}
        while self._peek() != closer:
            key = self._key(loc) if closer == "}" else len(members)
            members[key] = self._value((*loc, key))
            self._separator((*loc, key), closer)
        self._closed.append((self._open.pop(), self._at))
        self._at += 1
        return members if closer == "}" else list(members.values())

    def _key(self, loc: Loc) -> str:
        if self._peek() != '"':
            if word := _WORD.match(self._text, self._at):
                raise JsonFault(word.span(), f"put this name in double quotes: {shown(word[0])}")
            raise self._unexpected("a name in double quotes should come here")
        start = self._at
        key, span = self._string(), (start, self._at)
        if earlier := self._keys.get((*loc, key)):
            raise repeated_key(self._text, key, span, earlier)
        self._keys[(*loc, key)] = span
        if self._peek() != ":":
            self._check_quotes(span)
            if not self._peek() or self._peek() in _ADVICE:
                raise self._unexpected("")
            raise JsonFault(span, f"a colon (:) and a value should follow {shown(key)}")
        self._at += 1
        return key

    def _separator(self, loc: Loc, closer: str) -> None:
        char = self._peek()
        start, end = self._values[loc]
        if char == ",":
            self._at += 1
        elif char == ":" and closer == "]":
            msg = "this list is not closed with ] before the next name, or should be in { }"
            raise JsonFault((self._open[-1], self._open[-1] + 1), msg)
        elif char != closer:
            self._check_quotes((start, end))
            if self._at == end and self._text[start] == '"' and char.isalnum():
                msg = 'a closing quote is missing, or a quote inside the text should be written \\"'
                raise JsonFault((start, end), msg)
            if char == ":" and self._text[start] == '"':
                raise JsonFault((start, end), "a { or a value is missing before this name")
            if char and (char in '"{[-' or char.isalnum()):
                last = start if self._text[start] not in _CLOSERS else end - 1
                raise JsonFault((last, end), "a comma is missing after this")
            raise self._unexpected(f"a comma or {closer} should come here")

    def _check_quotes(self, span: Span) -> None:
        """A string that was closed with a curly quote runs on to the next straight one."""
        for at in range(*span) if self._text[span[0]] == '"' else ():
            if self._text[at] in _CURLY and self._text[at + 1 : at + 2] in ":,}]\r\n":
                raise JsonFault((at, at + 1), _ADVICE[self._text[at]])

    def _string(self) -> str:
        start = self._at
        match = _STRING.match(self._text, start)
        end = match.end() if match else start
        char = self._text[end : end + 1]
        if char == '"':
            self._at = end + 1
            inner = self._text[start + 1 : end]
            return str(json.loads(f'"{inner}"')) if "\\" in inner else inner
        if char == "\\":
            raise JsonFault((end, end + 1), "a backslash inside quotes is written twice: \\\\")
        if char in "\r\n":
            self._check_quotes((start, end))
            raise JsonFault((start, end), 'this text has no closing quote (") on its line')
        name = "tab" if char == "\t" else "invisible character"
        raise JsonFault((end, end + 1), f"remove this {name}, or write it as {shown(char)[1:-1]}")

    def _word(self) -> Any:
        word = _WORD.match(self._text, self._at)
        if word is None:
            raise self._unexpected("a value is missing here")
        self._at = word.end()
        if word[0] in _LITERALS:
            return _LITERALS[word[0]]
        if _NUMBER.fullmatch(word[0]):
            if len(word[0]) > MAX_DIGITS or abs(number := json.loads(word[0])) == math.inf:
                raise JsonFault(word.span(), "this number is too large")
            return number
        if (literal := word[0].lower().replace("none", "null")) in _LITERALS:
            raise JsonFault(word.span(), f"write {literal} in place of {word[0]}")
        if word[0][0] in "+-.0123456789":
            msg = "write a number like 12 or 0.5, or put this in double quotes"
            raise JsonFault(word.span(), msg)
        if not self._open:
            raise JsonFault(word.span(), "this is not JSON; it should start with {")
        raise JsonFault(word.span(), f"put this text in double quotes: {shown(word[0])}")

    def _here(self, message: str) -> JsonFault:
        return JsonFault((self._at, self._at + 1), message)

    def _unexpected(self, expected: str) -> JsonFault:
        char = self._peek()
        if not char:
            start = self._unclosed()
            opener = self._text[start]
            msg = f"this {opener} is never closed; a {_CLOSERS[opener]} is missing"
            return JsonFault((start, start + 1), msg)
        if char in "}]" and self._open and char != _CLOSERS[opener := self._text[self._open[-1]]]:
            line = line_of(self._text, self._open[-1])
            return self._here(f"the {opener} on line {line} needs a {_CLOSERS[opener]} before this")
        if not char.isprintable():
            return invisible_character(self._text, self._at)
        if char == "/":
            return self._here("a comment starts with // or /*")
        return self._here(_ADVICE.get(char, expected))

    def _unclosed(self) -> int:
        """Where the unclosed bracket is, judged by a closer that is indented less than it."""
        for start, end in self._closed:
            closing, opening = self._line_up_to(end), self._line_up_to(start)
            if not closing.strip() and len(closing) < len(opening) - len(opening.lstrip()):
                return start
        return self._open[-1]

    def _line_up_to(self, offset: int) -> str:
        stretch = self._text[max(0, offset - 400) : offset]
        return stretch[max(stretch.rfind("\n"), stretch.rfind("\r")) + 1 :]
