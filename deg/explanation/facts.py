"""The facts about a field or an array. Plain data, which `dataclasses.asdict` makes JSON of.

Each `sentence` says its fact in plain words, and may quote the document. Spans count into the
context. Importing this loads no model.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from deg.api import ArrayDecode
from deg.api.response import Status
from deg.schema.plan import Kind
from deg.spans import Span


@dataclass(frozen=True)
class Question:
    """What one model was asked, and the passages that it was shown."""

    model: str
    text: str
    passages: tuple[Span, ...]
    sentence: str


@dataclass(frozen=True)
class Contender:
    """A value that was weighed. Its mentions pool their probability; `span` is the best of them."""

    value: Any
    span: Span | None
    text: str | None
    probability: float
    is_chosen: bool


@dataclass(frozen=True)
class NullScore:
    """The field is null when `lead` is below `margin`, if `applies`."""

    probability: float
    unlisted: float
    """The probability that the right answer was not among the candidates."""
    lead: float | None
    """Of the best value over null, in nats; None if there is no valid candidate."""
    margin: float
    applies: bool
    """False where the schema demands a value."""
    sentence: str


@dataclass(frozen=True)
class Factor:
    """One kind of evidence, and how far it moved the answer ahead of its nearest rival."""

    name: str
    weight: float
    """In nats; below 0 it favoured the rival."""
    columns: tuple[str, ...]
    """The ranker's own names for it."""
    sentence: str


@dataclass(frozen=True)
class Conversion:
    """How the text became the value."""

    text: str
    value: Any
    rule: str
    notes: tuple[str, ...]
    support: tuple[Span, ...]
    sentence: str


@dataclass(frozen=True)
class Rejection:
    """Text that one of the schema's keywords kept from being a candidate."""

    span: Span
    text: str
    value: Any
    keyword: str
    sentence: str


@dataclass(frozen=True)
class Step:
    """What was proposed for the field in one round."""

    round: int
    value: Any
    span: Span | None
    before: float
    after: float
    is_accepted: bool
    is_revision: bool
    sentence: str


@dataclass(frozen=True, kw_only=True)
class FieldExplanation:
    """A pinned, generated or constant value was not weighed, and has nothing after `question`."""

    pointer: str
    kind: Kind
    kind_reason: str
    status: Status
    value: Any
    span: Span | None
    confidence: float
    is_pinned: bool
    sentence: str
    question: str
    """What the field's name and description became."""
    asked: tuple[Question, ...] = ()
    contenders: tuple[Contender, ...] = ()
    """Likeliest first."""
    null: NullScore | None = None
    """Also None for an item of a list, which is never null."""
    factors: tuple[Factor, ...] = ()
    """The largest weight first."""
    conversion: Conversion | None = None
    rejections: tuple[Rejection, ...] = ()
    """Those whose labels are most like the field's name."""
    rejected_count: int = 0
    rounds: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Anchor:
    """A place where an item may start, or one choice of a multi-select."""

    span: Span | None
    text: str | None
    value: Any
    """None where the items are objects."""
    probability: float
    row: str | None
    """The pointer of the row that it became."""
    sentence: str


@dataclass(frozen=True)
class RowSource:
    pointer: str
    id: str
    anchor: Span | None
    span: Span | None
    """From the first to the last of its own values."""
    text: str | None
    probability: float | None
    """That the row exists; None for one that is pinned, or addressed by index."""
    is_pinned: bool


@dataclass(frozen=True, kw_only=True)
class ArrayExplanation:
    pointer: str
    count: int
    confidence: float
    sentence: str
    question: str
    asked: tuple[Question, ...]
    decode: ArrayDecode
    predicted_count: int
    """The likeliest number of anchored items, before any pins, caps or minimum."""
    predicted_probability: float
    anchors: tuple[Anchor, ...]
    """In document order, chosen or not."""
    rows: tuple[RowSource, ...]


class Standing(StrEnum):
    """What became of some text. The first three have a probability."""

    CHOSEN = "chosen"
    OUTRANKED = "outranked"
    NOT_PROPOSED = "not proposed"
    """Valid, but no model or layout rule put it forward; a field's is scored as if one had."""
    UNREADABLE = "unreadable"
    """It does not parse to the field's type, or it marks a blank, as N/A does."""
    REJECTED = "rejected"
    OUT_OF_REACH = "out of reach"
    """Outside the row that the field is in."""
    NOT_WEIGHED = "not weighed"
    """The field is generated or constant."""


@dataclass(frozen=True, kw_only=True)
class WhyNot:
    pointer: str
    span: Span
    """What was judged: the selection, or the value in it."""
    standing: Standing
    sentence: str
    value: Any = None
    probability: float | None = None
    keyword: str | None = None
    """That rejected it."""
    factors: tuple[Factor, ...] = ()
    """For the answer that stands, against this text."""
