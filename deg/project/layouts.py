"""A project's layout memory, and the updating of its results after a correction.

A result keeps the model's own answers, with the memory's changes beside them. So an update needs no
model, and what was learned from an annotation goes when that annotation does.
"""

from array import array
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from deg.documents import Document
from deg.memory.exemplars import Exemplar
from deg.memory.layouts import Fingerprint, LayoutMemory
from deg.memory.outline import Outline
from deg.memory.recall import Recalled, recall
from deg.parsers.parsed_value import DateOrder
from deg.project import exemplars, pages, records
from deg.project.annotations import Key
from deg.project.config import get_property, set_property
from deg.project.database import decoding
from deg.project.encoding import digest, pack
from deg.project.errors import NoSuchDocument, ProjectDamaged
from deg.project.records import DocumentRecord
from deg.project.results import Result
from deg.project.review import Review
from deg.project.store import ProjectStore
from deg.project.value_changes import Cause

SALT, _APPLIED = "layouts/salt", "layouts/applied"
_SAVED_TOGETHER = 8
"""Documents. More would keep other threads waiting for the file."""


@dataclass
class LayoutUpdate:
    """What an update did to documents, apart from values that were checked."""

    fixed: set[int] = field(default_factory=set)
    """A value became what the memory reads."""
    surer: set[int] = field(default_factory=set)
    doubted: set[int] = field(default_factory=set)
    """They have less to review than they had, or more."""
    causes: set[tuple[int, str]] = field(default_factory=set)
    """The checked documents, with the paths in them, whose new lessons fixed something."""


class _Basis(NamedTuple):
    """What a result's changes were made from."""

    memory: LayoutMemory
    date_order: DateOrder | None


class Layouts:
    """Any thread may call. The first call can be slow, so a window leaves it to a worker."""

    def __init__(self, store: ProjectStore) -> None:
        self._store = store
        self._stored: dict[int, exemplars.Stored] | None = None
        self._memory = LayoutMemory()
        self._touched: set[int] | None = None
        """The documents whose exemplars may be out of date; None for all."""
        self._applied: dict[int, _Basis] = {}
        self._opened: _Basis | None = None
        """Of the results that this process has not changed, if the last update was finished."""
        self._fingerprints: dict[int, tuple[bytes, Fingerprint]] = {}
        store.listeners.append(self._touch)

    def memory(self) -> LayoutMemory:
        """Up to date with the annotations."""
        for _ in self._learn():
            pass
        return self._memory

    def update(self, first: Sequence[int] = ()) -> LayoutUpdate:
        """Brings every result up to date with the annotations."""
        done = LayoutUpdate()
        for _ in self.updating(done, first):
            pass
        return done

    def updating(
        self, done: LayoutUpdate, first: Sequence[int] = ()
    ) -> Generator[None, None, None]:
        """`update`, in short steps that add to `done`. It can be left off, and begun again."""
        store = self._store
        yield from self._learn()
        if store.database.read_only or store.config.plan is None:
            return
        with store.reading() as connection:
            basis, stamp = self._basis(), self._stamp()
            found = connection.execute(
                """SELECT d.id, r.digest FROM documents d JOIN results r ON r.id = result
                WHERE ? OR recalled IS NOT NULL ORDER BY d.id""",
                (bool(basis.memory.exemplars),),
            )
            texts = dict(found.fetchall())
        due = [d for d in dict.fromkeys((*first, *texts)) if d in texts and self._was(d) != basis]
        waiting, size = iter(due), 1
        while batch := list(islice(waiting, size)):
            changed = {}
            for document in batch:
                with suppress(NoSuchDocument, ProjectDamaged):
                    if self._is_affected(document, texts[document], basis):
                        record = store.record(document)
                        changed[document] = record.result, self._recalled(record, basis)
                yield
            self._save(changed, basis, done)
            size = min(2 * size, _SAVED_TOGETHER)
        with store.reading() as connection:
            is_news = get_property(connection, _APPLIED) != stamp and self._basis() == basis
            if is_news and (basis.memory.exemplars or due):
                with store.writing():
                    set_property(connection, _APPLIED, stamp)

    def applied_to(self, record: DocumentRecord, result: Result) -> Result:
        """A new result with the memory's changes. Call `memory` first, outside the transaction."""
        basis = self._basis()
        self._note_applied(record.id, basis)
        return self._recalled(replace(record, result=result), basis)

    def reload(self) -> None:
        """After the stored exemplars were changed by another hand."""
        self._stored = self._touched = None
        self._fingerprints.clear()

    def _touch(self, documents: frozenset[int] | None) -> None:
        with self._store.database.lock:
            is_all = documents is None or self._touched is None
            self._touched = None if is_all else {*(self._touched or ()), *(documents or ())}

    def _basis(self) -> _Basis:
        return _Basis(self._memory, self._store.config.settings.options.date_order)

    def _was(self, document: int) -> _Basis | None:
        return self._applied.get(document, self._opened)

    def _stamp(self) -> str:
        own = b"".join(b"%d%b" % (n, stamp) for n, (stamp, _) in (self._stored or {}).items())
        return digest(own + pack(str(self._basis().date_order))).hex()

    def _learn(self) -> Iterator[None]:
        store = self._store
        with store.reading() as connection, decoding(store.database.path):
            is_first = not self._applied and self._stored is None
            if self._stored is None:
                salt = get_property(connection, SALT) or self._memory.salt
                self._publish(exemplars.load(connection), salt)
            if is_first and get_property(connection, _APPLIED) == self._stamp():
                self._opened = self._basis()
            stored, touched = self._stored or {}, self._touched
            if touched is None or len(touched) > 100:
                now = exemplars.stamps(connection, store.config)
                touched = {number for number in stored if number > 0}
            else:
                found = (exemplars.stamps(connection, store.config, each) for each in touched)
                now = {number: stamp for each in found for number, stamp in each.items()}
            due = [
                n for n in (*now, *touched - now.keys()) if now.get(n) != stored.get(n, [None])[0]
            ]
            # They stay due until they are made, since this may be left off or run on two threads.
            self._touched = set(due)
        for document in due:
            self._remake(document, now.get(document))
            yield

    def _remake(self, document: int, stamp: bytes | None) -> None:
        store, salt, made = self._store, self._memory.salt, None
        with suppress(NoSuchDocument, ProjectDamaged):
            made = exemplars.make(store, document, salt) if stamp else None
        with store.reading() as connection:
            is_current = exemplars.stamps(connection, store.config, document).get(document) == stamp
            if self._stored is None or not is_current:
                return
            entry = (stamp, made) if stamp else None
            if not store.database.read_only:
                with store.writing():
                    set_property(connection, SALT, salt)
                    exemplars.save(connection, document, entry)
            stored = {number: each for number, each in self._stored.items() if number != document}
            self._publish(stored | ({document: entry} if entry else {}), salt)

    def _publish(self, stored: dict[int, exemplars.Stored], salt: str) -> None:
        self._stored = stored
        oldest_first = sorted(stored.items(), key=lambda pair: pair[0] > 0)
        self._memory = LayoutMemory({n: each for n, (_, each) in oldest_first if each}, salt)

    def _is_affected(self, document: int, text: bytes, basis: _Basis) -> bool:
        was = self._was(document)
        if was is None or was.date_order != basis.date_order:
            return True
        known = self._fingerprints.get(document)
        if known is None or known[0] != text:
            outline = Outline(_filled_text(self._store.record(document)), basis.memory.salt)
            pairs, openings = (array("H", each) for each in outline.fingerprint)
            known = self._fingerprints[document] = text, (pairs, openings)
        changes = _differences(was.memory, basis.memory)
        if any(each.matches(known[1], document) for each in changes):
            return True
        self._applied[document] = basis
        return False

    def _recalled(self, record: DocumentRecord, basis: _Basis) -> Result:
        store, result = self._store, record.result
        assert result is not None
        own, source = result.own or result, result.provenance
        with store.reading():
            plan, options = store.config.plan, store.config.settings.options
            if plan is None or source.is_outdated or not basis.memory.exemplars:
                return own
            is_current = source.revision == record.revisions.revision
            context = store.context(record.id) if is_current else Document("", _filled_text(record))
        conventions = replace(
            options.conventions, date_order=basis.date_order, typed_values=context.typed_values
        )
        answers = [
            own.dates.get(key, {}).get(basis.date_order, a) for key, a in own.answers.items()
        ]
        lists = {key.field: each for key, each in own.lists.items() if not key.row_ids}
        rows = (row for each in record.annotations.values() for row in each.items or each.rows[:1])
        found = recall(
            *(basis.memory, context, plan, conventions, answers, lists),
            kept_rows=[row.anchor for row in rows if row.anchor],
            without=record.id,
        )
        return own.with_recalled(self._as_scanned(record, found), plan, context.text, conventions)

    def _as_scanned(self, record: DocumentRecord, found: Recalled) -> Recalled:
        """A known place does not make a badly scanned word any clearer."""
        if not (found.answers and record.result):
            return found
        with self._store.reading() as connection, decoding(self._store.database.path):
            original = records.load_original(connection, record, with_source=False)
        if not any(word.confidence is not None for word in original.words):
            return found
        back = record.map_to_original(record.result.provenance.revision)
        return replace(found, answers=pages.answers_with_ocr(found.answers, original, back))

    def _save(
        self, changed: Mapping[int, tuple[Result | None, Result]], basis: _Basis, done: LayoutUpdate
    ) -> None:
        store = self._store
        if not changed:
            return
        with store.writing() as connection:
            for document, (old, new) in changed.items():
                with suppress(NoSuchDocument):
                    record = store.record(document)
                    if record.result != old:  # It has been filled again meanwhile.
                        continue
                    was = self._was(document)
                    self._note_applied(document, basis)
                    if new == old:
                        continue
                    before = store.review(document)
                    store.put(records.save_recalled(connection, record, new))
                    if not record.is_removed:
                        self._count(before, new, was, basis.memory, done)

    def _count(
        self,
        before: Review,
        new: Result,
        was: _Basis | None,
        memory: LayoutMemory,
        done: LayoutUpdate,
    ) -> None:
        document, after = before.document, self._store.review(before.document)
        changes = self._store.value_changes.record(before, after, Cause.LEARNING)
        if fixes := [each.key for each in changes if new.is_recalled(each.key)]:
            done.fixed.add(document)
            done.causes.update(_causes(fixes, new, was, memory))
        elif changes:
            done.fixed.discard(document)
        if len(after.pending) != len(before.pending):
            is_surer = len(after.pending) < len(before.pending)
            (done.surer if is_surer else done.doubted).add(document)
            (done.doubted if is_surer else done.surer).discard(document)

    def _note_applied(self, document: int, basis: _Basis) -> None:
        """Inside a transaction. Until an update ends, the results are not all of one memory."""
        self._applied[document] = basis
        with self._store.writing() as connection:
            if get_property(connection, _APPLIED) not in (None, self._stamp()):
                set_property(connection, _APPLIED, None)


def _filled_text(record: DocumentRecord) -> str:
    assert record.result is not None
    return record.revisions.text_at(record.result.provenance.revision, record.text)


@lru_cache(maxsize=8)
def _differences(old: LayoutMemory, new: LayoutMemory) -> tuple[LayoutMemory, LayoutMemory]:
    """The exemplars that only the one has, and those that only the other has."""

    def only(own: Mapping[int, Exemplar], other: Mapping[int, Exemplar]) -> LayoutMemory:
        return LayoutMemory({n: each for n, each in own.items() if other.get(n) is not each}, "")

    return only(old.exemplars, new.exemplars), only(new.exemplars, old.exemplars)


def _causes(
    fixes: Iterable[Key], result: Result, was: _Basis | None, memory: LayoutMemory
) -> Iterator[tuple[int, str]]:
    """What is new in the exemplars that were heeded for those values."""
    heeded = {number for key in fixes for number in result.sources_of(key) if number > 0}
    for number in heeded:
        new, old = memory.exemplars[number], was.memory.exemplars.get(number) if was else None
        for path in new.paths:
            parts = [(each.fields.get(path), each.tables.get(path)) for each in (new, old) if each]
            if old is None or parts[0] != parts[1]:
                yield number, path
