"""Choosing the form to fill, and how the output is named and laid out."""

from deg.forms import Form
from deg.project.changes import Change, SetForm, SetOutput, SetSchema
from deg.project.forms import OutputSettings, StoredForm
from deg.project.project import Project


def set_form(project: Project, form: Form) -> Change:
    """Its schema replaces the project's. Annotations stay with the fields of the same name."""
    steps = SetForm(StoredForm(form.name, form.kind, form.data)), SetSchema(form.source)
    return Change(project.store, "Open Form", steps).apply()


def remove_form(project: Project) -> Change:
    """Its fields stay, as an ordinary schema."""
    return Change(project.store, "Remove Form", (SetForm(None),) if project.form else ()).apply()


def change_output(project: Project, output: OutputSettings) -> Change:
    steps = () if output == project.output else (SetOutput(output),)
    return Change(project.store, "Change Output Settings", steps).apply()
