"""The open project, the document on screen, and what is selected."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from deg.api.response import Answer
from deg.project import Change, Project, ProjectError, Refused, ReviewedArray, ReviewedField
from deg.project import operations as ops
from deg.project.timeline import TextEdit
from deg.schema.source import SourceCheck, check_source
from deg.spans import Span

from .buffer import Buffer, difference
from .document import OpenDocument, title_of
from .history import History, Location, UndoPart, UndoStep
from .listing import DocumentListing, ListQuery
from .notices import Notice, Notices
from .notifier import Notifier
from .outcome import FillOutcome
from .preferences import Preferences


class Workspace:
    """The project is the truth: a change is saved there first, and then read back to be shown.

    There is always a current document, if only an empty one.
    """

    def __init__(self, project: Project, preferences: Preferences) -> None:
        self.project = project
        self.preferences = preferences
        self.current = OpenDocument()
        self.schema = Buffer()
        self.selection: str | None = None
        """The JSON Pointer of the selected leaf or array."""
        self.preview_span: Span | None = None
        """A place of the outcome, other than the selected leaf's own, that is pointed out."""
        self.query, self.listing = ListQuery(), DocumentListing()
        self.passwords: dict[int, str] = {}
        """For drawing the pages of locked PDFs. They are never saved."""
        self.history = History(self._take)
        self.notices = Notices()

        self.project_changed: Notifier[[]] = Notifier()
        """Another project is open, or this one has another name."""
        self.listed: Notifier[[]] = Notifier()
        self.query_changed: Notifier[[]] = Notifier()
        self.switched: Notifier[[]] = Notifier()
        self.text_edited: Notifier[[]] = Notifier()
        self.schema_checked: Notifier[[]] = Notifier()
        self.outcome_changed: Notifier[[]] = Notifier()
        self.validated: Notifier[[]] = Notifier()
        self.selection_changed: Notifier[[]] = Notifier()
        self.preferences_changed: Notifier[[]] = Notifier()
        self.arrived: Notifier[[]] = Notifier()
        """The current document has just been opened, pasted whole or picked from the list."""

        self._checked: tuple[str, SourceCheck] | None = None
        self._source = ""
        """The schema as it was last saved or read."""
        self._draft: tuple[int, FillOutcome] | None = None
        self._typed: tuple[UndoStep, Buffer, TextEdit] | None = None
        self.enter(project)

    def enter(self, project: Project) -> None:
        self.project, self._draft, self.passwords = project, None, {}
        self.query, self.listing = ListQuery(), DocumentListing()
        self._source = project.schema_source
        self.schema.apply(TextEdit(0, self.schema.text, self._source))
        self._read_settings()
        last = None
        with suppress(ProjectError):
            last = project.recall("current")
        if not (isinstance(last, int) and self.has(last) and self._show(last)):
            self._show_another()
        self.history.clear()
        self.listed()
        self.project_changed()

    def has(self, document: int) -> bool:
        try:
            return not self.project.store.dossier(document).is_removed
        except ProjectError:
            return False

    def title(self, document: int, name: str) -> str:
        with suppress(ProjectError):
            return name or title_of("", self.project.store.dossier(document).text)
        return "Untitled"

    @property
    def place(self) -> Location:
        return Location(self.current.id, self.selection)

    def switch_to(self, document: int) -> bool:
        """Whether it is on screen now."""
        return document == self.current.id or self._show(document)

    def go(self, place: Location) -> None:
        """As the user's own choice, so that the document is filled if it needs to be."""
        is_other = place.document != self.current.id
        if self.switch_to(place.document):
            self.select(place.pointer)
            if is_other:
                self.arrived()

    def select(self, pointer: str | None, preview_span: Span | None = None) -> None:
        self.selection, self.preview_span = pointer, preview_span
        self.selection_changed()

    @property
    def selected(self) -> ReviewedField | ReviewedArray | None:
        return self.current.outcome.entry(self.selection) if self.current.outcome else None

    @property
    def selected_answer(self) -> Answer | None:
        entry = self.selected
        return entry.answer if isinstance(entry, ReviewedField) else None

    def ask(self, query: ListQuery) -> None:
        if query != self.query:
            self.query = query
            self.query_changed()

    def set_preferences(self, preferences: Preferences) -> None:
        """The model and the options belong to the project, and the rest to this computer."""
        wanted = replace(
            self.project.settings, model=preferences.model, options=preferences.options
        )
        own = replace(preferences, model=self.preferences.model, options=self.preferences.options)
        if own != self.preferences:
            self.preferences = own
            self.preferences_changed()
        self.perform(lambda: ops.change_settings(self.project, wanted))

    @property
    def last_check(self) -> SourceCheck | None:
        """The verdict on the schema when it was last checked, which lags behind typing."""
        return self._checked[1] if self._checked else None

    @property
    def is_saved(self) -> bool:
        return self.schema.text == self._source

    def check_schema(self) -> SourceCheck:
        """This also saves it."""
        is_news = self._checked is None or self._checked[0] != self.schema.text
        if self._checked is None or is_news:
            self._checked = self.schema.text, check_source(self.schema.text)
        if not self.is_saved:
            try:
                ops.edit_schema(self.project, self.schema.text, self._checked[1])
                self._source = self.schema.text
            except ProjectError as error:
                self.complain(error)
            self.refresh()
        if is_news:
            self.schema_checked()
        return self._checked[1]

    @property
    def stale_reason(self) -> str | None:
        """What has changed since the document was filled, as the subject of a sentence."""
        outcome, check = self.current.outcome, self.last_check
        review = outcome.review if outcome else None
        if review is None or not review.is_filled:
            return None
        return review.stale or ("The schema" if check and check.plan is None else None)

    def complain(self, error: ProjectError | Refused) -> None:
        self.notices.post(Notice("project", str(error), is_error=True))

    def perform(
        self, operation: Callable[[], Change], step: UndoStep | None = None
    ) -> Change | None:
        """Save a change, as a step of its own unless one is given. Raises `Refused`.

        Returns its inverse, or None if it could not be saved, which a notice then says.
        """
        inverse = self._save(operation, step)
        self.refresh()
        return inverse

    def edit(
        self, buffer: Buffer, edit: TextEdit, label: str = "Typing", step: UndoStep | None = None
    ) -> None:
        """Change the document's text or the schema. A word typed in one go is undone in one go."""
        if edit.old == edit.new:
            return
        if label == "Typing" and self._typed and self._continues_typing(buffer, edit):
            step = self._typed[0]
        step = step or UndoStep(label, None if buffer is self.schema else self.place)
        self._typed = (step, buffer, edit) if label == "Typing" else None
        if buffer is self.schema:
            buffer.apply(edit)
            self.history.record(step, edit.inverse)
            return
        try:
            if self._save(lambda: self._rewrite(edit), step):
                self.refresh(edit)
        except Refused as reason:
            self.complain(reason)

    def show_draft(self, document: int, draft: FillOutcome) -> None:
        self._draft = document, draft
        self.refresh()

    def drop_draft(self) -> None:
        self._draft = None
        self.refresh()

    def refresh(self, edit: TextEdit | None = None) -> None:
        """Catch up with the project. `edit` is what has changed the text, if that is known."""
        document = self.current
        self._read_settings()
        if self._source != self.project.schema_source:  # An import may bring a schema.
            self._source = self.project.schema_source
            self.schema.apply(difference(self.schema.text, self._source))
        if document.id and not self.has(document.id):
            self._show_another()
        elif document.id:
            document.review = review = self.project.review(document.id)
            before, document.outcome = document.outcome, self._outcome(document)
            if review.text != document.text:
                self.preview_span = None
                document.buffer.apply(edit or difference(document.text, review.text))
                self.text_edited()
            if document.outcome is not before:
                self.outcome_changed()

    def _save(self, operation: Callable[[], Change], step: UndoStep | None) -> Change | None:
        if not self.is_saved:
            self.check_schema()
        before = self.place
        try:
            inverse = operation()
        except ProjectError as error:
            self.complain(error)
            return None
        if inverse:
            self.notices.withdraw("project")
            step = step or UndoStep(inverse.label, before if inverse.document else None)
            if inverse.document and step.after is None:
                step.after = Location(inverse.document, inverse.pointer)
            self.history.record(step, inverse)
        return inverse

    def _rewrite(self, edit: TextEdit) -> Change:
        project, document = self.project, self.current
        if document.id:
            return ops.edit_text(project, document.id, edit.start, edit.old, edit.new)
        with project.transaction():
            (added,), inverse = ops.add_documents(project, [document.original])
            typed = ops.edit_text(project, added, edit.start, edit.old, edit.new)
        document.review = project.review(added)
        return ops.joined(typed.label, [inverse, typed])

    def _take(self, step: UndoStep, place: Location | None) -> bool:
        if place and self.has(place.document):
            self.switch_to(place.document)  # First, so that the caret goes to an edit.
        parts = step.parts[::-1]
        try:
            with self.project.transaction():
                inverses: list[UndoPart] = [
                    part.inverse if isinstance(part, TextEdit) else part.apply() for part in parts
                ]
        except (ProjectError, Refused) as error:
            self.complain(error)
            return False
        step.parts, self._typed = inverses, None
        for part in parts:
            if isinstance(part, TextEdit):
                self.schema.apply(part)
        self.check_schema()
        self.refresh()
        if place and self.has(place.document) and self.switch_to(place.document):
            self.select(place.pointer)
        return True

    def _show(self, document: int) -> bool:
        shown = OpenDocument()
        if document:
            try:
                original = self.project.original(document, with_source=False)
                shown = OpenDocument(self.project.review(document), original)
            except ProjectError as error:
                self.complain(error)
                return False
        shown.outcome = self._outcome(shown)
        self.current, self.selection, self.preview_span = shown, None, None
        self.switched()
        self.selection_changed()
        return True

    def _show_another(self) -> None:
        gone = self.current.id
        is_last = self.listing.rows.get(gone) == len(self.listing.entries) - 1
        near = (each.id for each in self.listing.onward(gone, -1 if is_last else 1)[:1])
        found = next(filter(self.has, near), 0)
        if not found:
            with suppress(ProjectError):
                found = self.project.catalogue.first() or 0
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

    def _read_settings(self) -> None:
        settings = self.project.settings
        preferences = replace(self.preferences, model=settings.model, options=settings.options)
        if preferences != self.preferences:
            self.preferences = preferences
            self.preferences_changed()

    def _continues_typing(self, buffer: Buffer, edit: TextEdit) -> bool:
        assert self._typed
        step, last_buffer, last = self._typed
        if step is not self.history.last or buffer is not last_buffer:
            return False
        if edit.new and last.new:
            starts_word = last.new.isspace() and not edit.new.isspace()
            return not edit.old and edit.start == last.start + len(last.new) and not starts_word
        return not edit.new and not last.new and last.start in (edit.start, edit.end)
