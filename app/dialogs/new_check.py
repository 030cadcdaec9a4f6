"""Building a check by choosing fields for the gaps of a sentence."""

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QLayout, QWidget

from deg.api.checks.wording import meaning
from deg.authoring.check_builder import Gap, Scope, Template, scopes_of, templates_of
from deg.authoring.check_suggestions import tally
from deg.authoring.errors import AuthoringError
from deg.schema.rules import RuleError, parse_rule

from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..state import check_edits
from ..widgets.controls import Label, choice_box, heading
from ..widgets.prompts import PromptDialog

_LARGEST = 1e12


class NewCheckDialog(PromptDialog):
    def __init__(self, services: AppServices, parent: QWidget) -> None:
        super().__init__(parent, "New Check", "Add Check", 480)
        self._services = services
        plan = services.workspace.schema.check().plan
        scopes = scopes_of(plan) if plan else []
        self._kinds = [(scope, each) for scope in scopes for each in templates_of(scope)]
        self.kind = choice_box("Kind of check", [_title(*each) for each in self._kinds])
        self.gaps: list[QComboBox | QDoubleSpinBox] = []
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow(Label("Check that"), self.kind)
        self._preview = Label(tone="muted", wrap=True)
        self._preview.setMinimumSize(436, 3 * self._preview.fontMetrics().lineSpacing())
        self.arrange(heading("New Check", 1.5), self._form, self._preview)
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.kind.currentIndexChanged.connect(self._show_gaps)
        self.kind.setFocus()
        if self._kinds:
            self._show_gaps()
        else:
            self._say("A check needs named fields. Add some first.", is_sound=False)

    def accept(self) -> None:
        scope, template = self._kinds[self.kind.currentIndex()]
        try:
            rule = template.rule(self._texts(template))
            check_edits.add_rule(self._services.workspace, scope.record.path, rule)
        except AuthoringError as error:
            self._say(str(error), is_sound=False)
        else:
            super().accept()

    def _show_gaps(self) -> None:
        while self._form.rowCount() > 1:
            self._form.removeRow(1)
        _, template = self._kinds[self.kind.currentIndex()]
        self.gaps = []
        for gap, chosen in zip(template.gaps, template.first_choices(), strict=True):
            self.gaps.append(entry := self._entry(gap, chosen))
            self._form.addRow(Label(gap.words), entry)
        for before, after in zip([self.kind, *self.gaps], self.gaps, strict=False):
            self.setTabOrder(before, after)
        self._show_rule()

    def _entry(self, gap: Gap, chosen: int) -> QComboBox | QDoubleSpinBox:
        if not gap.options:
            figure = QDoubleSpinBox(minimum=-_LARGEST, maximum=_LARGEST)
            figure.setAccessibleName("Limit")
            figure.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
            figure.valueChanged.connect(self._show_rule)
            return figure
        labels = [each.label for each in gap.options] + ["(nothing)"] * gap.is_optional
        box = choice_box(gap.words or "Field", labels, chosen)
        box.currentIndexChanged.connect(self._show_rule)
        return box

    def _texts(self, template: Template) -> list[str]:
        return [
            [*(each.text for each in gap.options), ""][entry.currentIndex()]
            if isinstance(entry, QComboBox)
            else f"{entry.value():.2f}".removesuffix(".00")
            for gap, entry in zip(template.gaps, self.gaps, strict=True)
        ]

    def _show_rule(self) -> None:
        scope, template = self._kinds[self.kind.currentIndex()]
        texts = self._texts(template)
        fields = [text for text in texts if text in {e.text for e in scope.fields + scope.sums}]
        if len(set(fields)) < len(fields):
            self._say("Choose a different field for each part.", is_sound=False)
            return
        try:
            rule = parse_rule(template.rule(texts), scope.record)
        except RuleError as error:
            self._say(f"That cannot be checked: {error}.", is_sound=False)
            return
        counts = tally(scope.record, rule, self._services.linter.samples)
        holds = f" It holds in {counts}." if counts.tested else ""
        self._say(meaning(rule.condition) + holds, is_sound=True)

    def _say(self, words: str, *, is_sound: bool) -> None:
        self._preview.setText(one_line(words, 500))
        self._preview.set_tone("muted" if is_sound else "error")
        self.ok.setEnabled(is_sound)


def _title(scope: Scope, template: Template) -> str:
    return f"{scope.title}: {template.title.lower()}" if scope.record.path else template.title
