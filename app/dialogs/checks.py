"""The schema's checks in words: those in use, those that the documents obey, and a new one."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from deg.api.checks.wording import meaning, series
from deg.api.lists import ListError, table_for
from deg.authoring.check_suggestions import tally
from deg.authoring.errors import AuthoringError
from deg.schema.expressions import Rule
from deg.schema.plan import FillPlan, Leaf, Lookup, Record, walk
from deg.wording import counted

from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..state import check_edits
from ..widgets.controls import Button, Label, heading, tip
from ..widgets.layouts import fit_to_screen, frame, row
from ..widgets.prompts import PromptDialog
from ..widgets.theme import theme
from .lookup import ask_for_list
from .new_check import NewCheckDialog

_State = Qt.CheckState


class _Entry(NamedTuple):
    words: str
    outcome: str
    is_used: bool
    toggle: Callable[[], None]
    looked_up: Leaf | None = None


class ChecksDialog(PromptDialog):
    """Each tick changes the schema at once, as a step that can be undone."""

    def __init__(self, services: AppServices, parent: QWidget) -> None:
        super().__init__(parent, "Checks", "Done", 640)
        self._services, self._workspace = services, services.workspace
        self._entries: list[_Entry] = []
        self._unticked: dict[str, _Entry] = {}
        """Rules that were taken off here stay listed, so that they can be put back."""
        self.checks = QTreeWidget()
        self.checks.setProperty("part", "proposals")
        self.checks.setAccessibleName("Checks")
        self.checks.setHeaderLabels(["Check", "Holds in"])
        self.checks.setRootIsDecorated(False)
        self.checks.setWordWrap(True)
        self.checks.setColumnWidth(0, 450)
        self._status = Label(tone="muted", wrap=True)
        self._change = Button("Change List…", self._change_list)
        self._adding = [
            Button("New Check…", lambda: NewCheckDialog(services, self).open()),
            Button("Look Up in a List…", partial(ask_for_list, services, self)),
        ]
        about = "A value that fails a check goes to review, and one that passes is trusted more."
        words = Label(about, "muted", wrap=True)
        buttons = frame(row(*self._adding, self._change))
        self.arrange(heading("Checks", 1.5), words, self.checks, self._status, aside=buttons)
        self.cancel.hide()
        fit_to_screen(self, QSize(680, 440))
        self.checks.itemChanged.connect(self._on_tick)
        self.checks.currentItemChanged.connect(self._follow_row)
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._refresh)
        services.linter.changed.listen(self._refresh_soon)
        self._refresh()

    def done(self, result: int) -> None:
        self._services.linter.changed.forget(self._refresh_soon)
        super().done(result)

    def _refresh_soon(self) -> None:
        """Not at once, as Qt may still be using the item that was ticked."""
        self._soon.start()

    def _refresh(self) -> None:
        plan, number = self._workspace.schema.check().plan, self.checks.currentIndex().row()
        entries = self._unticked | ({e.words: e for e in self._listed(plan)} if plan else {})
        order = {each.words: at for at, each in enumerate(self._entries)}
        self._entries = sorted(entries.values(), key=lambda e: order.get(e.words, len(order)))
        self.checks.clear()
        self.checks.addTopLevelItems([_item(each) for each in self._entries])
        self.checks.setCurrentIndex(self.checks.model().index(max(number, 0), 0))
        for button in self._adding:
            button.setEnabled(plan is not None)
        self._follow_row()
        self._status.set_tone("muted" if plan else "error")
        if plan is None:
            self._status.setText("Checks need a schema that has fields and no errors.")
        elif self._services.linter.suggestions:
            self._status.setText(
                "Your documents already obey the unticked checks. Tick to use one."
            )
        else:
            self._status.setText("Checks that three or more documents obey will be offered here.")

    def _listed(self, plan: FillPlan) -> Iterator[_Entry]:
        workspace, linter = self._workspace, self._services.linter
        for each in linter.suggestions:
            add = partial(check_edits.add_rule, workspace, each.record.path, each.rule.text)
            yield _Entry(_words(each.record, each.rule), str(each.tally), False, add)
        yield from (self._lookup(leaf, leaf.lookup) for leaf in plan.leaves if leaf.lookup)
        for record in (node for node in walk(plan.root) if isinstance(node, Record)):
            for rule in record.rules:
                counts, words = tally(record, rule, linter.samples), _words(record, rule)
                outcome = str(counts) if counts.tested else ""
                remove = partial(self._remove, words, outcome, record.path, rule.text)
                yield _Entry(words, outcome, True, remove)

    def _lookup(self, leaf: Leaf, lookup: Lookup) -> _Entry:
        words = f"{leaf.label[0].upper()}{leaf.label[1:]} is in your list “{lookup.source}”"
        words += (
            f", which gives {series([n for n, _ in lookup.brought])}." if lookup.brought else "."
        )
        try:
            size = counted(len(table_for(lookup, self._workspace.project.lists).rows), "row")
            outcome = f"(a list of {size})"
        except ListError:
            outcome = "Choose its list"
        remove = partial(check_edits.remove_lookup, self._workspace, leaf.path)
        return _Entry(words, outcome, True, remove, leaf)

    def _remove(self, words: str, outcome: str, path: str, rule: str) -> None:
        check_edits.remove_rule(self._workspace, path, rule)
        add = partial(check_edits.add_rule, self._workspace, path, rule)
        self._unticked[words] = _Entry(words, outcome, False, add)

    def _on_tick(self, item: QTreeWidgetItem) -> None:
        entry = self._entries[self.checks.indexOfTopLevelItem(item)]
        if entry.is_used == (item.checkState(0) is _State.Checked):
            return
        try:
            entry.toggle()
        except AuthoringError as error:
            item.setCheckState(0, _State.Checked if entry.is_used else _State.Unchecked)
            self._status.setText(one_line(str(error)))
            self._status.set_tone("error")
        else:
            self._refresh_soon()

    @property
    def _looked_up(self) -> Leaf | None:
        index = self.checks.currentIndex()
        return self._entries[index.row()].looked_up if index.isValid() else None

    def _follow_row(self) -> None:
        self._change.setVisible(any(each.looked_up for each in self._entries))
        self._change.setEnabled(self._looked_up is not None)

    def _change_list(self) -> None:
        ask_for_list(self._services, self, self._looked_up)


def _words(record: Record, rule: Rule) -> str:
    names = [name.replace("_", " ") for name in record.path.split("/") if name not in ("", "*")]
    place = f"{'each row of ' * record.path.endswith('/*')}{' '.join(names) or 'the table'}"
    words = meaning(rule.condition)
    return f"In {place}: {words[0].lower()}{words[1:]}" if record.path else words


def _item(entry: _Entry) -> QTreeWidgetItem:
    item = QTreeWidgetItem([one_line(entry.words, 500), entry.outcome])
    item.setToolTip(0, tip(entry.words))
    item.setForeground(1, theme().muted)
    item.setCheckState(0, _State.Checked if entry.is_used else _State.Unchecked)
    return item
