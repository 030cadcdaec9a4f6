"""The Models dialog."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from deg.registry import DEFAULT_MODEL, InstalledModel, ModelState

from ..presentation.models import about_words, disk_words, state_words
from ..presentation.wording import showable, size_words
from ..services import model_jobs
from ..services.app_services import AppServices
from ..services.jobs import Failed
from ..widgets.controls import Button, ElidedLabel, Label, heading, tip
from ..widgets.file_dialogs import ask_for_folder
from ..widgets.fonts import text_font
from ..widgets.layouts import column, fit_to_screen, frame, row
from ..widgets.prompts import ask_to_confirm
from .add_model import AddModelDialog

_COLUMNS = ("Model", "State", "On disk")
_NO_MODEL = InstalledModel(name="", built_in=True, state=ModelState.UNUSABLE)
_AT_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ModelsDialog(QDialog):
    def __init__(self, services: AppServices, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._services, self._installed = services, services.installed
        self._listed: object = None
        self.list = _table()
        self._title, self._about = heading("", 1), Label(wrap=True)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._about.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._origin, self._binding = (ElidedLabel(tone="muted", size=-1) for _ in range(2))
        begin = self._installed.begin
        self._use = Button("Use for This Project", self._choose, "primary")
        self._download = Button("Download", lambda: begin(model_jobs.download(self._name)))
        self._verify = Button("Verify", lambda: begin(model_jobs.verify(self._name)))
        self._export = Button("Export…", self._ask_where_to_export)
        self._remove = Button("Remove…", self._ask_to_remove)
        self._add = Button("Add a Model…", lambda: AddModelDialog(self._installed, self).open())
        self._import = Button("Import…", self._ask_what_to_import)
        self._verify.setToolTip("Read every file again, and check it against its hash")
        self._export.setToolTip("Copy it to a folder, for a computer with no network")
        self._import.setToolTip("Take a model from a folder that Export made")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(140)
        self._message = Label(wrap=True)
        self._stop = Button("Cancel", self._installed.cancel, "link")
        self._arrange()
        self.list.currentItemChanged.connect(self._show_selected)
        self._installed.changed.listen(self._refresh)
        self._installed.job_ended.listen(self._select_result)
        self._installed.refresh()
        self._refresh()

    def done(self, result: int) -> None:
        self._installed.changed.forget(self._refresh)
        self._installed.job_ended.forget(self._select_result)
        super().done(result)

    def select(self, name: str) -> None:
        names = [each.name for each in self._installed.all]
        if item := self.list.topLevelItem(names.index(name) if name in names else 0):
            self.list.setCurrentItem(item)

    @property
    def _name(self) -> str:
        item = self.list.currentItem()
        return str(item.data(0, Qt.ItemDataRole.UserRole)) if item else ""

    def _arrange(self) -> None:
        verbs = row(self._use, self._download, None, self._verify, self._export, self._remove)
        verbs.setContentsMargins(0, 8, 0, 0)
        details = self._title, self._about, self._origin, self._binding, verbs
        message_row = row(self.bar, self._message, self._stop, spacing=12, stretch=self._message)
        self._message.setMinimumHeight(self._stop.sizeHint().height())
        body = column(
            self.list, column(*details, spacing=3), message_row, spacing=12, stretch=self.list
        )
        body.setContentsMargins(20, 18, 20, 10)
        close = Button("Close", self.reject)
        foot = frame(row(self._add, self._import, None, close, margins=(20, 10, 20, 10)), "footer")
        self.setLayout(column(body, foot))
        fit_to_screen(self, QSize(680, 440))

    def _refresh(self) -> None:
        self._list()
        self._show_selected()
        self._show_job()

    def _list(self) -> None:
        models, in_use = self._installed.all, self._services.workspace.preferences.model
        if self._listed == (models, in_use):
            return
        self._listed, selected = (models, in_use), self._name or in_use
        self.list.clear()
        for each in models:
            name = showable(each.name) + "  (this project's)" * (each.name == in_use)
            item = QTreeWidgetItem([name, state_words(each), disk_words(each.size_on_disk)])
            item.setData(0, Qt.ItemDataRole.UserRole, each.name)
            item.setTextAlignment(2, _AT_RIGHT)
            if each.name == in_use:
                item.setFont(0, text_font(0, QFont.Weight.DemiBold))
            self.list.addTopLevelItem(item)
        self.select(selected)

    def _show_selected(self) -> None:
        workspace, is_free = self._services.workspace, self._installed.job is None
        for button in (self._add, self._import):
            button.setEnabled(is_free)
        model = self._installed.find(self._name) or _NO_MODEL
        self._title.setText(model.name)
        self._about.setText(about_words(model) if model.name else "")
        self._about.set_tone("error" if model.problem else "")
        self._origin.setText(model.origin and f"From: {model.origin}")
        self._binding.setText(f"Binding: {model.binding}" if model.binding else "")
        for line in (self._origin, self._binding):
            line.setToolTip(tip(line.text()))
        can_choose = model.state is not ModelState.UNUSABLE and not workspace.project.is_read_only
        self._download.setVisible(model.state is ModelState.NOT_DOWNLOADED)
        for button, is_possible in {
            self._use: can_choose and model.name != workspace.preferences.model,
            self._download: is_free,
            self._verify: is_free and model.state is ModelState.READY,
            self._export: is_free and model.state is ModelState.READY,
            self._remove: is_free and (model.size_on_disk > 0 or not model.built_in),
        }.items():
            if button.hasFocus() and not is_possible:
                self.list.setFocus()
            button.setEnabled(is_possible)

    def _show_job(self) -> None:
        installed, job, moved = self._installed, self._installed.job, self._installed.transferred
        self.bar.setVisible(job is not None)
        self._stop.setVisible(job is not None and job.can_stop and not installed.is_ending)
        words, tone = "", ""
        if job:
            self.bar.setRange(0, 1000 if moved else 0)
            self.bar.setValue(1000 * moved.done // max(1, moved.total) if moved else 0)
            share = f": {size_words(moved.done)} of {size_words(moved.total)}" if moved else "…"
            words = job.doing + share
        elif isinstance(installed.outcome, Failed):
            words, tone = installed.outcome.message, "error"
        elif installed.outcome:
            words, tone = installed.outcome.words, "good"
        self._message.setText(words)
        self._message.set_tone(tone)

    def _select_result(self) -> None:
        if isinstance(outcome := self._installed.outcome, model_jobs.Done):
            self.select(outcome.model)

    def _choose(self) -> None:
        self._services.apply(replace(self._services.workspace.preferences, model=self._name))
        self._refresh()

    def _ask_where_to_export(self) -> None:
        name, begin = self._name, self._installed.begin
        ask_for_folder(self, f"Export {name} To", lambda at: begin(model_jobs.export(name, at)))

    def _ask_what_to_import(self) -> None:
        title, begin = "Import an Exported Model", self._installed.begin
        ask_for_folder(self, title, lambda at: begin(model_jobs.import_from(at)))

    def _ask_to_remove(self) -> None:
        if (model := self._installed.find(self._name)) is None:
            return
        words = (
            "What was downloaded or copied for it is deleted, unless another model needs it. "
            "A folder or file of your own is left as it is, and so are your results."
        )
        if model.built_in:
            words = "Its files are deleted from the Hugging Face cache. It can be downloaded again."
        elif model.name == self._services.workspace.preferences.model:
            words += f" This project will need another model, such as {DEFAULT_MODEL}."
        remove = partial(self._installed.begin, model_jobs.remove(model.name))
        ask_to_confirm(self, f"Remove {model.name}?", words, "Remove", remove)


def _table() -> QTreeWidget:
    table = QTreeWidget()
    table.setProperty("part", "proposals")
    table.setAccessibleName("Models")
    table.setRootIsDecorated(False)
    table.setHeaderLabels(_COLUMNS)
    table.headerItem().setTextAlignment(2, _AT_RIGHT)
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for number, widest in ((1, "Ready, untested"), (2, "under 1 MB")):
        table.setColumnWidth(number, table.fontMetrics().horizontalAdvance(widest) + 28)
    return table
