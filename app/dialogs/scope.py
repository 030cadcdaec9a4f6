"""Choosing which of a project's records go out."""

from PySide6.QtWidgets import QComboBox

from deg.wording import counted

from ..state.workspace import Workspace

_UNEXPORTED = "Only those not yet exported"


class ScopeBox(QComboBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        listing = workspace.documents.listing
        noun = "record" if any(entry.members for entry in listing.entries) else "document"
        scopes: dict[str, list[int] | None] = {f"All {counted(listing.total, noun)}": None}
        if listing.total < 2:
            scopes = {f"This {noun}": [workspace.current.id]}
        else:
            if 0 < len(listing.entries) < listing.total:
                scopes[f"The {len(listing.entries):,} in the list"] = [*listing.rows]
            if 0 < len(listing.new) < listing.total:
                new = [entry.id for entry in listing.new]
                scopes[f"Only the {counted(len(new), f'new {noun}')}"] = new
            if listing.has_exported:
                scopes[_UNEXPORTED] = None
            scopes["Only the one on screen"] = [workspace.current.id]
        self._scopes = list(scopes.values())
        self.setAccessibleName("Documents")
        self.addItems(list(scopes))

    @property
    def records(self) -> list[int] | None:
        """None for all of them, which `only_unexported` may narrow."""
        return self._scopes[self.currentIndex()]

    @property
    def only_unexported(self) -> bool:
        return self.currentText() == _UNEXPORTED
