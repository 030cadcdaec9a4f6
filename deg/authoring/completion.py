"""What can be typed next in a schema's JSON, which is usually incomplete while it is typed."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from deg.authoring.glossary import KEYWORDS, VALUES
from deg.authoring.references import reference_to
from deg.schema.keywords import DEFINITIONS, LISTED, NAMED, SINGLE
from deg.spans import Span

_TOKEN = re.compile(
    r'"(?:[^"\\\r\n]|\\.)*+(?P<closed>")?|(?P<comment>(?://|#)[^\r\n]*|/\*.*?(?:\*/|\Z))'
    r"|[{}\[\]:,]|[\w$.+-]+",
    re.DOTALL,
)
_REST_OF_STRING = re.compile(r'[\w$#/-]*"(?=\s*(?:[:,}\]]|\Z)|[ \t]*[\r\n])')
_REST_OF_WORD = re.compile(r"[\w$-]*")
_HERE = "\0"


class Suggestion(NamedTuple):
    word: str
    about: str
    text: str
    """What is put in."""
    caret: int
    """Where in that the caret goes."""


class Completion(NamedTuple):
    span: Span
    """What a suggestion replaces."""
    suggestions: list[Suggestion]


@dataclass(eq=False)
class _Bracket:
    is_object: bool
    parent: "_Bracket | None" = None
    name: str = ""
    """Its key in the object around it."""
    key: str | None = None
    """The key whose value comes next; None if a key comes next."""
    members: "dict[str, str | _Bracket]" = field(default_factory=dict)
    """A list's strings are their own keys."""

    @property
    def is_schema(self) -> bool:
        parent = self.parent
        if parent is None or not self.is_object:
            return self.is_object
        if parent.is_schema:
            return self.name in SINGLE
        is_held = parent.name in (NAMED if parent.is_object else {*LISTED, "items"})
        return is_held and parent.parent is not None and parent.parent.is_schema

    def words(self, key: str) -> list[str]:
        """A member's value, or the names or strings in it."""
        found = self.members.get(key)
        return list(found.members) if isinstance(found, _Bracket) else [found] if found else []


def complete(text: str, caret: int) -> Completion:
    before = list(_TOKEN.finditer(text, 0, caret))
    last = before[-1] if before and before[-1].end() == caret else None
    start, end, typed = caret, caret, ""
    if last and (last["closed"] or (last["comment"] and not last[0].endswith("*/"))):
        return Completion((caret, caret), [])
    if last and last[0] not in "{}[]:," and not last["comment"]:
        before.pop()
        start, typed = last.start(), last[0].removeprefix('"')
        rest = (_REST_OF_STRING if last[0][0] == '"' else _REST_OF_WORD).match(text, caret)
        end = rest.end() if rest else caret
    tokens = [t[0] for t in before if not t["comment"]] + [_HERE]
    after = [t[0] for t in _TOKEN.finditer(text, end) if not t["comment"]]
    bracket, key = _place(tokens + after)
    offered: list[Suggestion] = []
    if bracket and bracket.is_object and key is None:
        offered = _keywords(bracket, following=after[0] if after else "")
    elif bracket:
        offered = _values(bracket, key)
    typed = typed.lower()
    starting = [each for each in offered if each.word.lower().lstrip("$").startswith(typed)]
    within = [each for each in offered if typed in each.word.lower() and each not in starting]
    return Completion((start, end), starting + within * (len(typed) > 1 or typed == "$"))


def _place(tokens: list[str]) -> tuple[_Bracket | None, str | None]:
    """The bracket that the caret is in, with all its members, and the key whose value is due."""
    inner: _Bracket | None = None
    found: tuple[_Bracket | None, str | None] = None, None
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token == _HERE:
            found = inner, inner.key if inner else None
            if inner and following == ":":
                inner.key = _HERE
        elif token in ("{", "["):
            opened = _Bracket(token == "{", inner, (inner.key or "") if inner else "")
            if inner and inner.key is not None:
                inner.members[inner.key], inner.key = opened, None
            inner = opened
        elif inner and token in ("}", "]"):
            inner = inner.parent
        elif inner and token == ",":
            inner.key = None
        elif inner and token != ":":
            word = token.strip('"')
            if inner.is_object and following == ":":
                inner.key = word
                inner.members[word] = ""
            else:
                inner.members[word if inner.key is None else inner.key] = word
    return found


def _keywords(schema: _Bracket, following: str) -> list[Suggestion]:
    types, found = set(schema.words("type")), []
    for word, (wanted, value, about) in KEYWORDS.items():
        fits = not wanted or not types or types & set(wanted.split())
        if schema.is_schema and fits and word not in schema.members:
            text = f'"{word}"' if following == ":" else f'"{word}": {value}'
            caret = text.index("|") if "|" in text else len(text)
            text = text.replace("|", "") + "," * following.startswith('"')
            found.append(Suggestion(word, about, text, caret))
    return found


def _values(bracket: _Bracket, key: str | None) -> list[Suggestion]:
    schema = bracket if bracket.is_object else bracket.parent
    if schema is None or not schema.is_schema:
        return []
    keyword, words = key if bracket.is_object else bracket.name, dict[str, str]()
    if keyword == "required" and not bracket.is_object:
        words = dict.fromkeys(schema.words("properties"), "")
    elif keyword == "$ref":
        root = schema
        while root.parent:
            root = root.parent
        words = {reference_to((at, name)): "" for at in DEFINITIONS for name in root.words(at)}
    elif keyword == "type" or bracket.is_object:
        words = VALUES.get(keyword or "", {})
    taken = () if bracket.is_object else bracket.members
    spelled = {word: json.dumps(word, ensure_ascii=False) for word in words if word not in taken}
    return [Suggestion(word, words[word], text, len(text)) for word, text in spelled.items()]
