"""The result, as a form or as JSON."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from deg.schema.plan import FillPlan

from ...commands.application import Commands
from ...presentation.sections import sections_of
from ...presentation.wording import json_text
from ...services.app_services import AppServices
from ...state.buffer import Buffer
from ...state.examples import is_example_schema
from ...state.notifier import listen_all
from ...state.outcome import FillOutcome
from ...widgets.banner import Banner
from ...widgets.code_editor import CodeEditor
from ...widgets.controls import Placeholder, action_button, keys_of, tab_bar
from ...widgets.layouts import column, frame, header
from ...widgets.overflow_row import OverflowRow
from ...widgets.throttle import Throttle
from ..start import StartPane
from .banners import ResultBanners
from .download_card import DownloadCard
from .form_view import FormView

if TYPE_CHECKING:
    from .own_form import OwnForm

_OWN_FORM, _LIST, _JSON = range(3)
"""The list is called the form until the user has opened a form of their own."""


class ResultPane(QWidget):
    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self._services, self._fill_keys = services, keys_of(commands.fill)
        workspace, viewer = services.workspace, services.workspace.viewer
        self._commands = commands
        self.tabs = tab_bar("Form", "Form", "JSON")
        self.tabs.setTabVisible(_OWN_FORM, False)
        self.tabs.setCurrentIndex(_LIST)
        self.with_evidence = QCheckBox("With evidence")
        self.with_evidence.setToolTip("The whole response: spans, confidences, notes and problems")
        self.card = DownloadCard(services.downloader)
        self.banners = ResultBanners(services, commands, self._show_problems)
        self.form = FormView(workspace)
        self.form.addActions(commands.review.in_form)
        self.json = CodeEditor()
        self.json.setReadOnly(True)
        self.json.setAccessibleName("Result as JSON")
        self.empty = Placeholder("", "")
        self._hint = Banner("info", "")
        self._form_of: FillOutcome | FillPlan | None = None
        self._json_of: tuple[FillOutcome, bool] | None = None
        self._blank = frame(column(self.empty), "surface")
        self._use_example = action_button(
            commands.start.use_example, "Use the Example's Fields", "link"
        )
        self.goals = StartPane(commands, "What do you want from it?", "", self._use_example)
        self._pages = QStackedWidget()
        for page in (self.form, self.json, self._blank, self.goals):
            self._pages.addWidget(page)
        self._copy = action_button(commands.copy_json, "Copy JSON")
        self._export = action_button(commands.files.export, "Export…")
        self._open_form = action_button(commands.forms.open, "Fill My Form…")
        self._save_form = action_button(commands.forms.save, "Save Filled Form…", "primary")
        self._review = action_button(commands.review.next, "Review", "link")
        spare = OverflowRow(self._review, self._export, self._open_form)
        bar = header(self.tabs, None, spare, self.with_evidence, self._copy, self._save_form)
        parts = bar, self.card, self.banners, self._hint, self._pages
        self.setLayout(column(*parts, stretch=self._pages))
        self.tabs.currentChanged.connect(self._refresh)
        self.with_evidence.toggled.connect(self._refresh)
        refresh = Throttle(self, workspace, self._refresh, 60)
        listen_all(refresh, viewer.switched, viewer.text_edited, viewer.outcome_changed)
        listen_all(refresh, viewer.validated, workspace.schema.checked, workspace.project_changed)
        listen_all(refresh, workspace.preferences_changed, services.filling.changed)
        listen_all(refresh, services.downloader.changed, services.forms.previewed)
        self._refresh()

    @cached_property
    def own_form(self) -> "OwnForm":
        """Made when it is first needed: it brings in NumPy, which would hold up the launch."""
        from .own_form import OwnForm

        own_form = OwnForm(self._services, self._commands, self.form.keyPressEvent)
        own_form.refresh()
        self._pages.addWidget(own_form)
        return own_form

    def shut_down(self) -> None:
        if "own_form" in vars(self):
            self.own_form.pages.renderer.shut_down()

    def _show_tools(self) -> None:
        has_form, tabs = self._services.workspace.project.form is not None, self.tabs
        if has_form != tabs.isTabVisible(_OWN_FORM):
            with QSignalBlocker(tabs):
                tabs.setTabVisible(_OWN_FORM, has_form)
                tabs.setTabText(_LIST, "List" if has_form else "Form")
                tabs.setCurrentIndex(_OWN_FORM if has_form else _LIST)
        wants_json = tabs.currentIndex() == _JSON
        self.with_evidence.setVisible(wants_json)
        self._copy.setVisible(wants_json)
        outcome = self._services.workspace.current.outcome
        review = outcome.review if outcome and outcome.has_result else None
        self._review.setVisible(bool(review and review.pending) and not wants_json)
        has_fields = bool(self._services.workspace.schema.text.strip())
        for button in (self._open_form, self._export):
            button.setVisible(has_fields and not wants_json and not has_form)
        self._save_form.setVisible(has_form and not wants_json)

    def _refresh(self) -> None:
        workspace = self._services.workspace
        self._show_tools()
        outcome, check = workspace.current.outcome, workspace.schema.last_check
        # With no schema that compiles, the last one that did is shown only for its answers.
        is_blank = not outcome or (outcome.review is not None and not outcome.has_result)
        plan = (check and check.plan) if is_blank or not outcome else outcome.plan
        plan = (outcome.plan if outcome else workspace.project.plan) if plan else None
        wants_json = self.tabs.currentIndex() == _JSON
        self.banners.refresh()
        if wants_json and outcome and outcome.review and outcome.has_result:
            if self._json_of != (outcome, self.with_evidence.isChecked()):
                self._json_of = outcome, self.with_evidence.isChecked()
                value = outcome.review.result
                if self._json_of[1]:
                    value = workspace.project.placed_response(workspace.current.id).to_dict()
                self.json.show_buffer(Buffer(json_text(value)))
            self._pages.setCurrentWidget(self.json)
        elif plan and not wants_json:
            if self._form_of is not (outcome or plan):
                self._form_of = outcome or plan
                record = workspace.current.record if outcome and outcome.review else None
                self.form.show_sections(sections_of(plan, outcome, record))
            self.form.set_faded(bool(workspace.stale_reason))
            is_own = self.tabs.currentIndex() == _OWN_FORM and self._services.forms.preview
            self._pages.setCurrentWidget(self.own_form if is_own else self.form)
        elif not (workspace.schema.text.strip() or workspace.current.is_blank):
            self._use_example.setVisible(is_example_schema(workspace.project.compiled_source))
            self._pages.setCurrentWidget(self.goals)
        else:
            self.empty.say("No result yet" if plan else "No fields yet", self._advice(bool(plan)))
            self._pages.setCurrentWidget(self._blank)
        shown = self._pages.currentWidget() or self._blank
        self.setFocusProxy(
            self.json if wants_json else self.form if shown is self._blank else shown
        )
        idle = not self._services.filling.is_filling_current and self.card.isHidden()
        self._hint.label.setText(self._advice(True))
        shows_blank_form = is_blank and shown not in (self.json, self._blank, self.goals)
        self._hint.setVisible(idle and shows_blank_form and not self.banners.is_showing)

    def follow_zoom(self) -> None:
        self.json.follow_zoom()
        self._form_of = None
        self._refresh()

    def show_form(self) -> None:
        if self.tabs.currentIndex() == _JSON:
            self.tabs.setCurrentIndex(_OWN_FORM if self.tabs.isTabVisible(_OWN_FORM) else _LIST)
        self.setFocus()

    def _advice(self, has_plan: bool) -> str:
        workspace = self._services.workspace
        if not has_plan:
            if workspace.schema.text.strip():
                return "Fix the schema below, and its fields will appear here."
            return "Add a document to pick them from, or list them below."
        if self._services.filling.is_filling_current:
            return "The JSON appears when the fill is done."
        if workspace.current.is_blank:
            return "Paste or open a document to fill these fields from."
        if self._services.filling.batch.is_running:
            return "This document is next."
        return f"Press Fill ({self._fill_keys}) to read the document."

    def _show_problems(self) -> None:
        self.with_evidence.setChecked(True)
        self.tabs.setCurrentIndex(_JSON)
        place = self.json.buffer.text.rfind('\n  "problems"') + 1
        self.json.setTextCursor(self.json.cursor_over((place, place)))
        self.json.centerCursor()
