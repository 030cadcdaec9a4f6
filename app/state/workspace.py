"""The documents, their one schema, and what is selected."""

from collections.abc import Sequence

from deg.api.response import Answer
from deg.schema.source import SourceCheck, check_source
from deg.spans import Span

from .buffer import Buffer, Edit
from .document import Document
from .examples import example_with_text
from .history import Change, History
from .notices import Notices
from .notifier import Notifier
from .outcome import Outcome
from .preferences import Preferences


class Workspace:
    """There is always a current document, if only an empty one."""

    def __init__(
        self,
        documents: Sequence[Document] = (),
        schema: str = "",
        preferences: Preferences | None = None,
    ) -> None:
        self.documents = list(documents) or [Document()]
        self.current = self.documents[0]
        self.schema = Buffer(schema)
        self.earlier_schemas: list[str] = []
        """The user's own schemas that something else replaced, newest first."""
        self.preferences = preferences or Preferences()
        self.selection: str | None = None
        """The JSON Pointer of the selected leaf."""
        self.spotlight: Span | None = None
        """A place of the outcome, other than the selected leaf's own, that is pointed out."""
        self.history = History()
        self.notices = Notices()

        self.documents_changed: Notifier[[]] = Notifier()
        self.switched: Notifier[[]] = Notifier()
        self.text_edited: Notifier[[]] = Notifier()
        self.schema_checked: Notifier[[]] = Notifier()
        self.outcome_changed: Notifier[[]] = Notifier()
        self.selection_changed: Notifier[[]] = Notifier()
        self.preferences_changed: Notifier[[]] = Notifier()
        self.arrived: Notifier[[]] = Notifier()
        """The current document has just been opened, pasted whole or picked from the list."""

        self._checked: tuple[str, SourceCheck] | None = None
        self._typed: tuple[Change, Buffer, Edit] | None = None

    def title(self, document: Document) -> str:
        example = example_with_text(document.text)
        own = document.name or document.first_words or "Untitled"
        return f"Example: {example.title}" if example and not document.name else own

    def set_documents(self, documents: Sequence[Document], current: Document) -> None:
        self.documents = list(documents)
        self.switch_to(current)
        self.documents_changed()

    def switch_to(self, document: Document) -> None:
        if document is not self.current:
            self.current = document
            self.selection = self.spotlight = None
            self.switched()
            self.selection_changed()

    def set_outcome(self, document: Document, outcome: Outcome | None) -> None:
        document.outcome = outcome
        self.outcome_changed()

    def set_preferences(self, preferences: Preferences) -> None:
        if preferences != self.preferences:
            self.preferences = preferences
            self.preferences_changed()

    def select(self, pointer: str | None, spotlight: Span | None = None) -> None:
        self.selection, self.spotlight = pointer, spotlight
        self.selection_changed()

    @property
    def selected_answer(self) -> Answer | None:
        outcome = self.current.outcome
        if outcome is None or self.selection is None:
            return None
        return outcome.fields.get(self.selection)

    @property
    def last_check(self) -> SourceCheck | None:
        """The verdict on the schema when it was last checked, which lags behind typing."""
        return self._checked[1] if self._checked else None

    def check_schema(self) -> SourceCheck:
        if self._checked is None or self._checked[0] != self.schema.text:
            self._checked = self.schema.text, check_source(self.schema.text)
            self.schema_checked()
        return self._checked[1]

    def stale_reason(self, document: Document) -> str | None:
        """What has changed since the document was filled, as the subject of a sentence."""
        if document.outcome is None:
            return None
        question, check = document.outcome.question, self.last_check
        if question.text != document.text:
            return "The text"
        if check and (check.plan is None or check.plan.schema != question.plan.schema):
            return "The schema"
        if (question.model, question.options) != (self.preferences.model, self.preferences.options):
            return "A setting"
        return None

    def edit(self, buffer: Buffer, edit: Edit, label: str = "Typing", join: bool = False) -> None:
        """Change a document's text or the schema. A word typed in one go is undone in one go."""
        if edit.old == edit.new:
            return
        document = next((each for each in self.documents if each.buffer is buffer), None)

        def apply(step: Edit) -> None:
            if document:
                self.switch_to(document)
            buffer.apply(step)
            if document:
                self.text_edited()

        change = Change(label, lambda: apply(edit), lambda: apply(edit.inverse))
        typing = label == "Typing"
        join = join or (typing and self._continues_typing(buffer, edit))
        self._typed = (change, buffer, edit) if typing else None
        self.history.perform(change, join=join)

    def _continues_typing(self, buffer: Buffer, edit: Edit) -> bool:
        if self._typed is None:
            return False
        change, last_buffer, last = self._typed
        if change is not self.history.last or buffer is not last_buffer:
            return False
        if edit.new and last.new:
            starts_word = last.new.isspace() and not edit.new.isspace()
            return not edit.old and edit.start == last.start + len(last.new) and not starts_word
        return not edit.new and not last.new and last.start in (edit.start, edit.end)
