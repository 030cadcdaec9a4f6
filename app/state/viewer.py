"""Which document is on screen, and whether it shows its result or a running fill's draft."""

from contextlib import suppress

from deg.api.events import Draft
from deg.project import Project, ProjectError
from deg.project.revisions import TextEdit

from .buffer import difference
from .document import OpenDocument
from .history import Location
from .listing import DocumentList
from .notices import Notices
from .notifier import Notifier
from .outcome import FillOutcome, is_annotated
from .selection import FieldSelection

_CURRENT = "current"


class Viewer:
    def __init__(self, documents: DocumentList, notices: Notices) -> None:
        self.document = OpenDocument()
        """An empty one if the project has none."""
        self.documents = documents
        self.selection = FieldSelection(lambda: self.document.outcome)
        self.switched: Notifier[[]] = Notifier()
        self.arrived: Notifier[[]] = Notifier()
        """The user has just opened, pasted or picked the document, so it may be filled."""
        self.text_edited: Notifier[[]] = Notifier()
        self.outcome_changed: Notifier[[]] = Notifier()
        self.validated: Notifier[[]] = Notifier()
        self._notices = notices
        self._draft: tuple[int, FillOutcome] | None = None
        self.selection.source_wanted.listen(self._show_source_named)

    @property
    def project(self) -> Project:
        return self.documents.project

    @property
    def location(self) -> Location:
        return Location(self.document.id, self.selection.pointer)

    def remember(self) -> None:
        """So that the project opens on the same document next time."""
        with suppress(ProjectError):
            if self.project.recall(_CURRENT) != self.document.id:
                self.project.remember(_CURRENT, self.document.id)

    def show_remembered(self) -> None:
        self._draft = last = None
        with suppress(ProjectError):
            last = self.project.recall(_CURRENT)
        if not (isinstance(last, int) and self.documents.has(last) and self._show(last)):
            self._show_another()

    def switch_to(self, document: int) -> bool:
        """Returns whether it is on screen now. A group's document is shown in its group."""
        return document in (self.document.id, self.document.source) or self._show(document)

    def show_source(self, document: int) -> None:
        """Another document of the group on screen. The selected field stays selected."""
        if document != self.document.source and document in self.document.sources:
            self._show(document, self.selection.pointer)

    def go(self, location: Location) -> None:
        """As the user's own choice, so that the document is filled if it needs to be."""
        if is_other := location.document not in (self.document.id, *self.document.sources):
            self._notices.expire()
        if self.switch_to(location.document):
            self.selection.select(location.pointer)
            if is_other:
                self.arrived()

    def offer_draft(self, document: int, draft: Draft, *, over_result: bool) -> None:
        """A draft never hides annotations, and hides a current result only if `over_result`."""
        review = self.document.review
        if review is None or review.document != document or is_annotated(review):
            return
        threshold = self.project.settings.threshold
        is_wanted = over_result or self.document.needs_fill
        if is_wanted and (outcome := FillOutcome.of_draft(draft, review, threshold)):
            self._set_draft((document, outcome))

    def drop_draft(self) -> None:
        self._set_draft(None)

    def show_saved_result(self) -> None:
        """A fill has ended, and what it saved in the project replaces its draft."""
        self._draft = None
        self.reload()

    def reload(self, edit: TextEdit | None = None) -> None:
        document = self.document
        if document.id and not self.documents.has(document.source):
            self._show_another()
        elif document.id and self.project.record_of(document.source) != document.id:
            self._show(document.source)  # It has joined a group, or left one.
        elif document.id:
            document.set_record(self.project.review(document.id))
            review = document.review
            assert review is not None
            before, document.outcome = document.outcome, self._outcome(document)
            if review.text != document.text:
                self.selection.preview_span = None
                document.buffer.apply(edit or difference(document.text, review.text))
                self.text_edited()
            if document.outcome is not before:
                self.selection.rows = frozenset()  # They may have other numbers now.
                self.outcome_changed()

    def reopen(self) -> None:
        """An import may have changed the document's pages and notes too, not only its text."""
        if self.documents.has(self.document.source):
            self._show(self.document.source)

    def _show_source_named(self, name: str) -> None:
        if (record := self.document.record) and name in record.sources:
            self.show_source(record.sources[name].document)

    def _set_draft(self, draft: tuple[int, FillOutcome] | None) -> None:
        self._draft = draft
        if (outcome := self._outcome(self.document)) is not self.document.outcome:
            self.document.outcome = outcome
            self.outcome_changed()

    def _show(self, document: int, pointer: str | None = None) -> bool:
        shown, project = OpenDocument(), self.project
        if document:
            try:
                source = project.members(document)[0]
                original = project.original(source, with_source=False)
                shown = OpenDocument(project.review(project.record_of(source)), original, source)
            except ProjectError as error:
                self._notices.project_error(error)
                return False
        shown.outcome = self._outcome(shown)
        if shown.record is self.document.record:
            shown.response = self.document.response
        self.document, self.selection.pointer, self.selection.preview_span = shown, pointer, None
        self.selection.rows = frozenset()
        self.switched()
        self.selection.changed()
        return True

    def _show_another(self) -> None:
        gone, listing = self.document.id, self.documents.listing
        is_last = listing.rows.get(gone) == len(listing.entries) - 1
        near = (each.id for each in listing.others_from(gone, -1 if is_last else 1)[:1])
        found = next(filter(self.documents.has, near), 0)
        if not found:
            with suppress(ProjectError):
                found = self.project.queries.first() or 0
        if not self._show(found):
            self._show(0)

    def _outcome(self, document: OpenDocument) -> FillOutcome | None:
        review, shown = document.review, document.outcome
        if review is None:
            return None
        if self._draft and self._draft[0] == document.id:
            draft = self._draft[1]
            if draft.text == review.text and draft.plan is review.plan:
                return draft
        return shown if shown and shown.review is review else FillOutcome.of_review(review)
