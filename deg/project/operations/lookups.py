"""Giving a project the lists that its schema looks values up in."""

from deg.api.lists import LookupTable
from deg.project.changes import Change, SetList
from deg.project.project import Project
from deg.schema.plan import ListName


def set_list(project: Project, name: ListName, table: LookupTable | None) -> Change:
    """The project keeps a copy, and looks every document up again. None removes the list."""
    held = (each for each in project.lists.tables if each.is_like(name))
    return Change(project.store, "Change List", (SetList(next(held, name), table),)).apply()
