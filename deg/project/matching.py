"""Which of a project's documents a file or a table's row is, when it is added again."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise

from deg.documents import Document
from deg.project import origins
from deg.project.encoding import digest, pack
from deg.project.origins import KnownDocument, Origin
from deg.project.review import Review
from deg.project.store import ProjectStore
from deg.project.values import date_form
from deg.schema.plan import Kind

_TELLING_LENGTH = 30
"""Shorter texts, such as "Yes, thank you", can be the same by chance."""
_FEW_WORDS = 8
"""Any edit of a text this short may change most of it."""
_MOST_NAMESAKES = 200
"""Only the newest files of the same name are compared, as a project may have thousands."""


def match_file(
    store: ProjectStore, document: Document, origin: Origin, taken: set[int]
) -> KnownDocument | None:
    """`taken` are the documents that other files of the same import have turned out to be."""

    def is_namesake(old: KnownDocument) -> bool:
        is_attached = bool(old.origin.part) and _inner_name(old.name) == _inner_name(document.name)
        is_alike = is_attached if origin.part else not old.origin.part
        return is_alike and old.origin.file_name == origin.file_name

    def is_free(old: KnownDocument) -> bool:
        return not old.is_removed and old.id not in taken and is_namesake(old)

    text, is_telling = document.text, len(document.text.strip()) >= _TELLING_LENGTH
    with store.reading() as connection:
        same_text = origins.find(connection, "first_digest", _digest(document))
        same_text.sort(key=lambda old: (old.is_removed, not is_namesake(old)))
        for old in same_text:  # unchanged
            if str(old.origin) == str(origin):
                return old
        for old in (each for each in same_text if each.id not in taken):  # moved, renamed, copied
            has_same_stamp = old.origin.stamp in (None, origin.stamp)
            if is_telling and is_namesake(old):
                return old
            if (is_telling or is_namesake(old) or has_same_stamp) and old.origin.is_gone:
                return old
        for old in filter(is_free, origins.find(connection, "file", origin.file)):  # changed
            # An equal origin has an equal stamp: these are the same bytes, read another way.
            if old.origin == origin or _is_revision(store.review(old.id), text):
                return old
        namesakes = origins.find(connection, "file_name", origin.file_name, _MOST_NAMESAKES)
        for old in filter(is_free, namesakes):  # moved and changed
            if old.origin.is_gone and _is_revision(store.review(old.id), text, strict=True):
                return old
    return None


def match_table(
    store: ProjectStore, rows: Sequence[Document], origin: Origin, has_ids: bool
) -> dict[int, KnownDocument]:
    """By index, the documents that rows already are. `has_ids` says that a column names them."""
    known = _earlier_rows(store, rows, origin)
    matches: dict[int, KnownDocument] = {}
    free = {old.id: old for old in known}

    def take(index: int, old: KnownDocument | None) -> None:
        if old is None or old.id not in free:
            return
        row = rows[index]
        if old.has_text(row.text) or (
            not old.is_removed and _is_revision(store.review(old.id), row.text)
        ):
            matches[index] = free.pop(old.id)

    def match_by(key: Callable[[str, bytes], Hashable]) -> None:
        groups = defaultdict(list)
        for old in reversed(free.values()):
            groups[key(old.name, old.digest)].append(old)
        for index, row in enumerate(rows):
            if index not in matches and (group := groups.get(key(row.name, _digest(row)))):
                take(index, group.pop())

    match_by(lambda name, text: (name, text))
    if has_ids:
        match_by(lambda name, text: name)
    shared = Counter(map(_digest, rows)) & Counter(old.digest for old in known)
    is_same_table = 2 * shared.total() >= min(len(rows), len(known)) - 1
    if is_same_table or not has_ids:
        match_by(lambda name, text: text)
    if is_same_table and not has_ids:
        # A changed row is the one that followed the row above it.
        following = {a and a.id: b for a, b in pairwise([None, *known])}
        for index in range(len(rows)):
            if index not in matches and (index == 0 or index - 1 in matches):
                take(index, following.get(matches[index - 1].id if index else None))
    return matches


def _earlier_rows(
    store: ProjectStore, rows: Sequence[Document], origin: Origin
) -> list[KnownDocument]:
    """Oldest first: this sheet's, or else those of a moved table that had most of these rows."""

    def rows_of(file: str) -> list[KnownDocument]:
        found = reversed(origins.find(connection, "file", file))
        return [old for old in found if old.origin.part.rpartition("#")[0] == origin.part]

    with store.reading() as connection:
        if known := rows_of(origin.file):
            return known
        texts = {_digest(row) for row in rows}
        same = [old for text in texts for old in origins.find(connection, "first_digest", text)]
        for file, shared in Counter(old.origin.file for old in same).most_common():
            if known := rows_of(file):
                was = known[-1].origin
                is_mostly_same = 2 * shared >= len(known)
                if is_mostly_same and (was.is_gone or was.file_name == origin.file_name):
                    return known
    return []


def _is_revision(review: Review, text: str, *, strict: bool = False) -> bool:
    """Whether `text` is that document after an edit, and not the next one of its kind.

    The next invoice shares most of its words too, but has another date and number. `strict` is
    for a file from another place, which must still have all the dates and reference numbers.
    """
    old, new = (Counter(re.findall(r"\w+", each.casefold())) for each in (review.text, text))
    fewest = min(old.total(), new.total())
    if (strict or fewest > _FEW_WORDS) and (old & new).total() < fewest * (0.8 if strict else 0.5):
        return False
    dates, references, others = list[bool](), list[bool](), list[bool]()
    for field in review.fields.values():
        answer, quote = field.answer, field.answer.text or ""
        if answer.kind is Kind.EXTRACT and not answer.rows and re.search(r"\d", quote):
            is_date = date_form(field.leaf)
            is_reference = isinstance(answer.value, str) and len(quote.split()) <= 2
            is_kept = re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", text) is not None
            (dates if is_date else references if is_reference else others).append(is_kept)
    if strict:
        return bool(references) and all(dates + references)
    is_all_new = bool(others) and not any(dates + references + others)
    return all(dates) or (all(references) and not is_all_new)


def _inner_name(name: str) -> str:
    """An attachment is named "mail.eml > invoice.pdf", or in older projects "invoice.pdf"."""
    return name.partition(" > ")[2] or name


def _digest(document: Document) -> bytes:
    return digest(pack(document.text))
