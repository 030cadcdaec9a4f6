"""Bringing files, folders, tables and pictures into the project, off the interface thread."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from deg.exchange import (
    AttachedFile,
    Table,
    import_label_studio,
    import_table,
    is_table,
    read_table,
)
from deg.project import SUFFIX, ProjectError
from deg.project import operations as ops
from deg.wording import counted

from ..presentation.wording import one_line
from ..state import operations
from ..state.history import Location, UndoStep
from ..state.notices import Notice, NoticeAction
from ..state.notifier import Notifier
from ..state.workspace import Workspace
from . import form_jobs, import_jobs
from .attachment_offer import AttachmentOffer
from .fill_controller import FillController
from .import_jobs import ImportResult, Source
from .jobs import Ended, Failed, Job, JobContext
from .project_opener import ProjectOpener
from .transfers import Transfer, TransferController
from .worker import Worker

_MOST_LISTED = 3
_MOST_OFFERED_AS_GROUP = 12


@dataclass
class _ImportState:
    step: UndoStep
    password: str | None
    is_grouped: bool
    transfer: Transfer | None = None
    documents: dict[int, None] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    locked: list[Source] = field(default_factory=list)


class Importer(TransferController):
    """An import is one undo step, to which each document is added as it is read."""

    def __init__(
        self, workspace: Workspace, worker: Worker, filling: FillController, opener: ProjectOpener
    ) -> None:
        super().__init__(workspace, worker)
        self.table_read: Notifier[[Table]] = Notifier()
        """The user is to choose its column of texts."""
        self.password_wanted: Notifier[[str, Callable[[str], None]]] = Notifier()
        """With the prompt, and the function to call with the password."""
        self.form_noticed: Notifier[[Path, Callable[[], None], Callable[[], None]]] = Notifier()
        """A file looks like a blank form. With what opens the other files, and what opens all."""
        self.several_imported: Notifier[[]] = Notifier()
        self._filling, self._opener = filling, opener
        self._attachments = AttachmentOffer(
            workspace, lambda files, grouped: self.read(files, grouped=grouped)
        )

    def open(self, paths: Sequence[Path]) -> None:
        """Whatever the user has chosen or dropped."""
        for topic in ("open", "import-notes"):
            self._workspace.notices.withdraw(topic)
        if len(paths) == 1 and paths[0].suffix.lower() == SUFFIX:
            self._opener.open(paths[0])
        elif form_jobs.may_be_forms(paths):
            self._look_for_form(paths)
        else:
            self._open_documents(paths)

    def _open_documents(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1 and is_table(paths[0]):
            self.preview_table(paths[0])
        else:
            self.read(paths)

    def _look_for_form(self, paths: Sequence[Path]) -> None:
        def look(context: JobContext) -> None:
            context.report(form_jobs.first_blank_form(form_jobs.may_be_forms(paths)) or paths)

        def on_report(report: object) -> None:
            open_all = partial(self._open_documents, paths)
            if isinstance(report, Path):
                others = [path for path in paths if path != report]
                self.form_noticed(report, partial(self._open_documents, others), open_all)
            elif not isinstance(report, Ended) and not transfer.stop.is_set():
                open_all()

        transfer = self._start("Reading", look, on_report)

    def read(
        self, sources: Sequence[Source], password: str | None = None, *, grouped: bool = False
    ) -> None:
        """Import each source as one document. Attachments are `grouped` with their mails."""
        if sources:
            job = partial(import_jobs.read_files, self._workspace.project, sources, password)
            is_sequel = password is not None or isinstance(sources[0], AttachedFile)
            self._import(job, password, grouped, is_sequel)

    def read_new_files(self) -> None:
        """Those in the project's folders."""
        self._import(partial(import_jobs.read_new_files, self._workspace.project))

    def read_picture(self, name: str, data: bytes) -> None:
        self._import(partial(import_jobs.read_picture, self._workspace.project, name, data))

    def preview_table(self, path: Path, sheet: str | None = None) -> None:
        def on_report(report: object) -> None:
            if isinstance(report, Table):
                self.table_read(report)
            elif isinstance(report, Failed):
                whole = NoticeAction("Open as One Document", partial(self.read, [path]))
                self._workspace.notices.error("open", report.message, whole)

        title = f"Reading {path.name}"
        self._start(title, lambda context: context.report(read_table(path, sheet)), on_report)

    def import_table(self, table: Table, text: str, name: str | None) -> None:
        read = partial(import_table, self._workspace.project, table, text, name)
        self._import(partial(import_jobs.read_whole, read))

    def import_label_studio(self, path: Path) -> None:
        self._workspace.schema.check()
        read = partial(import_label_studio, self._workspace.project, path)
        self._import(partial(import_jobs.read_whole, read))

    def _import(
        self, job: Job, password: str | None = None, grouped: bool = False, is_sequel: bool = False
    ) -> None:
        """A sequel's documents count as new together with those of the import before it."""
        state, project = _ImportState(self._new_step(), password, grouped), self._workspace.project

        def read(context: JobContext) -> None:
            if not is_sequel:
                project.arrivals.begin_import()
            job(context)

        state.transfer = self._start("Reading", read, partial(self._on_report, state))

    def _new_step(self) -> UndoStep:
        return UndoStep("Import", self._workspace.viewer.location, is_import=True)

    def _on_report(self, state: _ImportState, report: object) -> None:
        if isinstance(report, ImportResult):
            state.notes += report.notes
            if report.locked:
                state.locked.append(report.locked)
            elif report.failure:
                state.failures.append(report.failure)
            self._receive(state, report)
            if report.attachments and report.documents:
                self._attachments.add(report.documents[0], report.attachments)
        elif isinstance(report, Ended | Failed):
            state.failures += [report.message] if isinstance(report, Failed) else []
            self._finish(state)

    def _receive(self, state: _ImportState, result: ImportResult) -> None:
        workspace, step = self._workspace, state.step
        if step.parts and not workspace.changes.history.is_done(step) and state.transfer:
            state.transfer.stop.set()  # It was undone; the file in progress gets a new step.
            step = state.step = self._new_step()
        if result.inverse:
            workspace.changes.history.record(step, result.inverse)
        if not result.documents:
            return
        known, is_shown = len(state.documents), workspace.current.source in result.documents
        state.documents |= dict.fromkeys(result.documents)
        if state.password:
            workspace.documents.passwords |= dict.fromkeys(result.documents, state.password)
        if not known:
            step.after = Location(result.documents[0])
            # Someone who has gone on working meanwhile is left where they are.
            if workspace.viewer.location == step.before:
                workspace.viewer.switch_to(result.documents[0])
            operations.drop_scratch_documents(workspace, step, result.documents[0])
        if is_shown and result.inverse:
            workspace.viewer.reopen()
        if len(state.documents) > 1:
            self._filling.fill_all_if_wanted()
            if known < 2:
                self.several_imported()

    def _finish(self, state: _ImportState) -> None:
        workspace = self._workspace
        for topic, lines in (("open", state.failures), ("import-notes", state.notes)):
            more = len(lines) - _MOST_LISTED
            if text := "\n".join(lines[:_MOST_LISTED] + [f"And {more:,} more."] * (more > 0)):
                details = "\n".join(lines) if more > 0 else ""
                workspace.notices.post(Notice(topic, text, topic == "open", details=details))
        if len(state.documents) > 1:
            workspace.notices.announced(f"Imported {counted(len(state.documents), 'document')}")
        elif workspace.current.source in state.documents:
            workspace.viewer.arrived()
        self._attachments.mention(list(state.documents))
        if state.is_grouped and state.documents:
            group = partial(ops.group_mails, documents=list(state.documents))
            operations.group_documents(workspace, group, state.step)
        else:
            self._offer_group(list(state.documents), state.step.before)
        if state.locked:
            self._ask_password([*dict.fromkeys(state.locked)], was_wrong=state.password is not None)

    def _offer_group(self, documents: list[int], before: Location | None) -> None:
        """A form is often filled from a few documents, dropped together or one after another."""
        workspace, project = self._workspace, self._workspace.project
        if project.form is None or not 0 < len(documents) <= _MOST_OFFERED_AS_GROUP:
            return
        text = f"These {len(documents)} documents fill a form each. Do they belong in one?"
        if len(documents) == 1 and before and workspace.documents.has(before.document):
            documents = [before.document, *documents]
            text = "This document fills its own form. Does it belong with the one before?"
        with suppress(ProjectError):
            if len({project.record_of(each) for each in documents}) > 1:
                group = partial(ops.group_documents, documents=documents)
                act = partial(operations.group_documents, workspace, group)
                offer = NoticeAction("Group Them", act)
                workspace.notices.post(Notice("group", text, action=offer, is_lasting=True))

    def _ask_password(self, locked: list[Source], *, was_wrong: bool) -> None:
        """One password is tried on them all, as statements from one sender share theirs."""
        others = f" and {counted(len(locked) - 1, 'other file')}" if locked[1:] else ""
        names = f"{one_line(locked[0].name, 80)}{others}"
        text = f"{names} {'need' if others else 'needs'} a password."
        question = f"That password does not open {names}." if was_wrong else text

        def unlock(password: str) -> None:
            self._workspace.notices.withdraw("locked")
            self.read(locked, password)

        ask = partial(self.password_wanted, question, unlock)
        enter = NoticeAction("Enter Password…", ask)
        self._workspace.notices.post(Notice("locked", text, action=enter, is_lasting=True))
        ask()
