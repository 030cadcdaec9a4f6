"""Names for a batch of filled forms, made from a pattern such as `{document} {invoice_number}`."""

import os
import re
import unicodedata
from itertools import count
from pathlib import Path, PurePath

from pathvalidate import sanitize_filename

from deg import pointers
from deg.api.response import Response
from deg.forms.entries import record_of
from deg.forms.form import FormError
from deg.forms.keywords import linked_fields
from deg.schema.keywords import Keywords

DEFAULT_PATTERN = "{document}"

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_BUILT_IN = ("document", "form", "n")
_LONGEST_STEM = 150
"""Bytes, which leaves room for a number and a suffix on any file system."""


class FileNames:
    """Gives each record a path that is in `folder`, and that no file or earlier record has.

    A pattern may name `{document}`, `{form}`, the record's number `{n}`, and any field outside a
    table by its dotted name. Raises `FormError` if it names anything else.
    """

    def __init__(self, folder: Path, pattern: str, form_name: str, schema: Keywords) -> None:
        paths = (pointers.split(path) for path, _ in linked_fields(schema) if path)
        known = [*_BUILT_IN, *(".".join(keys) for keys in paths if pointers.ANY_ITEM not in keys)]
        if unknown := [name for name in _PLACEHOLDER.findall(pattern) if name not in known]:
            raise FormError(
                f"The file name pattern has {{{unknown[0]}}}, which is not "
                "{document}, {form}, {n} or one of the form's fields."
            )
        self._folder, self._pattern, self._schema = folder, pattern, schema
        self._form_name = form_name
        self._number = 0
        self._taken: set[str] = set()

    def next_path(
        self, document_name: str, response: Response, suffix: str, *, include_doubtful: bool = False
    ) -> Path:
        """A value that stays out of the form stays out of its name too."""
        self._number += 1
        entries = record_of(self._schema, response, 0, include_doubtful).entries
        texts = {".".join(pointers.split(entry.pointer)): entry.text for entry in entries}
        texts["document"] = PurePath(document_name).stem
        texts |= {"form": PurePath(self._form_name).stem, "n": str(self._number)}
        stem = _safe(_PLACEHOLDER.sub(lambda name: texts.get(name[1], ""), self._pattern))
        stem = stem or _safe(texts["document"]) or "form"
        names = (f"{stem}{suffix}" if n == 1 else f"{stem} ({n}){suffix}" for n in count(1))
        name = next(filter(self._is_free, names))
        self._taken.add(name.casefold())
        return self._folder / name

    def _is_free(self, name: str) -> bool:
        return name.casefold() not in self._taken and not os.path.lexists(self._folder / name)


def _safe(stem: str) -> str:
    """Valid on every system, and neither hidden nor mistaken for a command's flag."""
    printable = "".join(filter(str.isprintable, " ".join(stem.split())))
    stem = unicodedata.normalize("NFC", printable).strip(" .-_/\\")
    return sanitize_filename(stem, "-", max_len=_LONGEST_STEM, fs_encoding="utf-8").strip(" .-")
