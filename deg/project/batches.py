"""Filling next week's documents in the way of an earlier project."""

from deg.project import operations as ops
from deg.project.changes import Change, SetForm, SetSettings
from deg.project.project import Project

LAST_EXPORT_FORMAT, LAST_EXPORT_FOLDER = "export-format", "export-folder"
DISMISSED_ADVICE = "dismissed-advice"
"""Names for `Project.recall`, of the choices in the window that a new batch keeps."""


def carry_over(source: Project, target: Project) -> None:
    """Gives a new project all that the source has, except its documents."""
    with source.store.reading(), target.transaction():
        steps = SetForm(source.form), SetSettings(source.settings)
        Change(target.store, "New Batch", steps).apply()
        # If the text does not compile, the last schema that did is the one in use.
        for text in (source.compiled_source, source.schema_source):
            ops.edit_schema(target, text)
        for listed, table in source.lists.tables.items():
            ops.set_list(target, listed, table)
        ops.change_output(target, source.output)
        ops.carry_learning(source, target)
        target.arrivals.remember_folders(source.arrivals.folders)
        target.arrivals.add_seen(source.arrivals.seen())
        for name in (LAST_EXPORT_FORMAT, LAST_EXPORT_FOLDER, DISMISSED_ADVICE):
            if (value := source.recall(name)) is not None:
                target.remember(name, value)
