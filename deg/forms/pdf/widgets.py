"""The widgets of a fillable PDF: each place on a page where a field is shown."""

from collections.abc import Iterator
from enum import IntFlag
from functools import cached_property
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import DictionaryObject

from deg.forms.pdf.geometry import PageFrame
from deg.forms.pdf.objects import get, items_of, text_of

OFF_STATE = "/Off"
_DEEPEST_FIELD = 32
_HIDDEN, _NOT_ON_SCREEN = 2, 32


class Flag(IntFlag):
    """A field's `/Ff`."""

    READ_ONLY = 1
    MULTILINE = 1 << 12
    PASSWORD = 1 << 13
    RADIO = 1 << 15
    PUSH_BUTTON = 1 << 16
    COMBO = 1 << 17
    EDITABLE = 1 << 18
    FILE = 1 << 20
    MULTI_SELECT = 1 << 21
    COMB = 1 << 24


class Widget:
    def __init__(self, annotation: DictionaryObject, frame: PageFrame) -> None:
        self.annotation, self.frame = annotation, frame
        self.rect = frame.shown(items_of(get(annotation, "/Rect")))
        self._lineage = [annotation]
        while len(self._lineage) < _DEEPEST_FIELD:
            if not isinstance(parent := get(self._lineage[-1], "/Parent"), DictionaryObject):
                break
            self._lineage.append(parent)
        named = [each for each in self._lineage if "/T" in each]
        self.field = named[0] if named else annotation
        """The dictionary that holds the value."""
        self.last_name = text_of(get(self.field, "/T"))
        self.name = ".".join(text_of(get(each, "/T")) for each in reversed(named))

    def inherited(self, key: str) -> Any:
        values = (get(each, key) for each in self._lineage)
        return next((value for value in values if value is not None), None)

    def has(self, flags: Flag) -> bool:
        return bool(int(self.inherited("/Ff") or 0) & flags)

    @property
    def is_tick(self) -> bool:
        return self.inherited("/FT") == "/Btn" and not self.has(Flag.PUSH_BUTTON)

    @property
    def is_hidden(self) -> bool:
        return bool(int(get(self.annotation, "/F") or 0) & _HIDDEN)

    @property
    def is_seen(self) -> bool:
        is_shown = not int(get(self.annotation, "/F") or 0) & (_HIDDEN | _NOT_ON_SCREEN)
        return is_shown and min(self.rect.width, self.rect.height) > 1

    @property
    def limit(self) -> int | None:
        return max(int(self.inherited("/MaxLen") or 0), 0) or None

    @property
    def value(self) -> str:
        """Empty for a box that is not ticked."""
        value = self.inherited("/V")
        shown = ", ".join(map(text_of, items_of(value))) or text_of(value)
        return "" if self.is_tick and shown in (OFF_STATE, "/") else shown.strip()

    @cached_property
    def state(self) -> str:
        """What a tick's field holds when this box is ticked."""
        drawn = get(self.annotation, "/AP", "/N")
        states = drawn if isinstance(drawn, dict) and "/BBox" not in drawn else ()
        if state := next((str(each) for each in states if each != OFF_STATE), None):
            return state
        kids = [id(each) for each in items_of(get(self.field, "/Kids"))]
        is_one_of_several = self.has(Flag.RADIO) and id(self.annotation) in kids
        return f"/{kids.index(id(self.annotation))}" if is_one_of_several else "/Yes"

    @property
    def options(self) -> dict[str, str]:
        """What a list shows for each choice, and what it stores."""
        pairs = (items_of(each) or [each] for each in items_of(self.inherited("/Opt")))
        return {text_of(pair[-1]).strip(): text_of(pair[0]) for pair in pairs}

    @property
    def format_script(self) -> str:
        return text_of(
            get(self.annotation, "/AA", "/F", "/JS") or get(self.field, "/AA", "/F", "/JS")
        )


def widgets_of(pdf: PdfReader | PdfWriter) -> Iterator[Widget]:
    for number, page in enumerate(pdf.pages, 1):
        frame = PageFrame(page, number)
        for annotation in items_of(get(page, "/Annots")):
            is_widget = get(annotation, "/Subtype") == "/Widget"
            if is_widget and len(items_of(get(annotation, "/Rect"))) == 4:
                yield Widget(annotation, frame)
