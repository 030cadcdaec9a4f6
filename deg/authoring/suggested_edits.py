"""Edits of one field that may make the model find a value that it missed. None has been tried."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from deg.authoring import edits
from deg.authoring.advice import Fix
from deg.authoring.edit_targets import Edited
from deg.authoring.field_types import BaseType, FieldType
from deg.authoring.guessing import guess_base_type
from deg.authoring.labels import labels_of
from deg.layout.words import stems
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner
from deg.schema.plan import Kind, Leaf
from deg.spans import Span
from deg.wording import counted

_CODE = re.compile(r"(?=.*\d)(?!.*[a-z]{3}).{1,40}")
"""It has a digit, and no word."""
_REMOVABLE = {
    "pattern": "its pattern",
    "minLength": "its least length",
    "maxLength": "its greatest length",
    **dict.fromkeys(("minimum", "exclusiveMinimum"), "its lower limit"),
    **dict.fromkeys(("maximum", "exclusiveMaximum"), "its upper limit"),
    "multipleOf": "the step that its numbers must keep to",
}
_CLASSES = {"9": (r"\d", "digit"), "A": ("[A-Za-z]", "letter")}

_Shape = tuple[tuple[str, int], ...]
"""Runs of digits (9), of letters (A) or of one other character, each with its length."""


@dataclass(frozen=True)
class Mistake:
    leaf: Leaf
    text: str
    span: Span | None
    """Where the right value stands. None if the document does not state it."""
    given: Any
    """The model's value."""
    right_values: Sequence[Any] = ()
    """Of this field, in the other documents that were checked."""


def suggested_edits(mistake: Mistake) -> list[Fix]:
    """The likeliest to be wanted come first. A label says the edit as an instruction."""
    leaf = mistake.leaf
    if mistake.span is None:
        optional = _fix("Make it optional", edits.require, leaf, False)
        return [optional] * (not leaf.may_be_absent) + [*_patterns(mistake, [])]
    if leaf.kind is not Kind.EXTRACT:
        return []
    words = mistake.text[slice(*mistake.span)].strip()
    return [
        *_loosened(leaf, words),
        *_types(leaf, words),
        *_descriptions(leaf, mistake.text, mistake.span),
        *_patterns(mistake, [words]),
    ]


def _fix(label: str, edit: Callable[..., Edited], leaf: Leaf, *arguments: object) -> Fix:
    return Fix(label, lambda text: edit(text, leaf.path, *arguments))


def _loosened(leaf: Leaf, words: str) -> Iterator[Fix]:
    reading = Scanner(words).parse((0, len(words)), leaf.forms[0])
    if reading and (keyword := leaf.constraints.rejects(reading.value) or "") in _REMOVABLE:
        yield _fix(f"Remove {_REMOVABLE[keyword]}", edits.constrain, leaf, keyword, None)


def _types(leaf: Leaf, words: str) -> Iterator[Fix]:
    base = guess_base_type(leaf.name, [words])
    if leaf.forms == (Form.STRING,):
        is_wanted = base not in (BaseType.TEXT, BaseType.BOOLEAN) and not leaf.choices
    else:
        readings = (Scanner(words).parse((0, len(words)), form) for form in leaf.forms)
        is_wanted = not any(each and not each.fragment for each in readings)
        if leaf.forms == (Form.INTEGER,) and guess_base_type("", [words]) is BaseType.NUMBER:
            base, is_wanted = BaseType.NUMBER, True
    if is_wanted:
        wanted = FieldType(base, is_list=leaf.path.endswith("/*"))
        yield _fix(f"Change its type to {wanted}", edits.retype, leaf, wanted)


def _descriptions(leaf: Leaf, text: str, span: Span) -> Iterator[Fix]:
    said = leaf.description.strip()
    for label in labels_of(text, span):
        if set(stems(label)) - set(stems(f"{leaf.name} {said}")):
            words = f"{label}. {said}" if said else label
            how = f"Add “{label}” to its description" if said else f"Describe it as “{label}”"
            yield _fix(how, edits.describe, leaf, words)


def _patterns(mistake: Mistake, here: list[str]) -> Iterator[Fix]:
    """For codes that all have one shape, which the wrong answer lacks."""
    leaf, given = mistake.leaf, mistake.given
    codes = [*here, *(each for each in mistake.right_values if isinstance(each, str))]
    is_text = leaf.kind is Kind.EXTRACT and leaf.forms == (Form.STRING,)
    if not (is_text and codes and isinstance(given, str)) or leaf.constraints.patterns:
        return
    if not all(map(_CODE.fullmatch, codes)):
        return
    shape = _shape(codes[0])
    if len(shape) > 7 or sum(kind == " " for kind, _ in shape) > 2:
        return
    for keeps_lengths in (False, True):
        pattern, said = _pattern(shape, keeps_lengths)
        if all(re.search(pattern, code) for code in codes) and not re.search(pattern, given):
            label = f"Accept only values like “{codes[0]}”: {said}"
            yield _fix(label, edits.constrain, leaf, "pattern", pattern)
            return


def _shape(code: str) -> _Shape:
    kinds = re.sub("[A-Za-z]", "A", re.sub("[0-9]", "9", code))
    return tuple((kind, len(list(run))) for kind, run in groupby(kinds))


def _pattern(shape: _Shape, keeps_lengths: bool) -> tuple[str, str]:
    """The regular expression, and the same in words."""
    parts, said = [], []
    for kind, length in shape:
        if kind not in _CLASSES:
            parts.append(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", kind * length))
            said.append("a space" if kind == " " else f"“{kind * length}”")
            continue
        characters, noun = _CLASSES[kind]
        parts.append(f"{characters}{{{length}}}" if keeps_lengths else f"{characters}+")
        said.append(counted(length, noun) if keeps_lengths else f"{noun}s")
    return f"^{''.join(parts)}$", ", ".join(said)
