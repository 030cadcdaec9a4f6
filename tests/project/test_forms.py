import io
import json
from dataclasses import replace

import docx
import pytest

from deg.documents import Document
from deg.forms import CONSTANT, OFF, FormError, read_form
from deg.project import OutputSettings, Project
from deg.project import operations as ops
from deg.project.filled_forms import save_filled_forms

from .scripted import refill, schema


@pytest.fixture
def form(tmp_path):
    template = docx.Document()
    template.add_paragraph("From {{sender}} to {{payee}}, about {{subject}}.")
    template.save(data := io.BytesIO())
    (tmp_path / "blank.docx").write_bytes(data.getvalue())
    return read_form(data.getvalue(), "blank.docx")


@pytest.fixture
def records(project, form, tmp_path):
    ops.set_form(project, form)
    texts = {"a.docx": "sender: Ada\npayee: Bo ?", "b.txt": "sender: ../Cy", "c.txt": "unfilled"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
        ops.FileImport(project).add_file(Document(name, text), tmp_path / name)
    refill(project, 1), refill(project, 2)
    return 1, 2, 3


def written(path):
    return docx.Document(path).paragraphs[0].text


def test_a_form_and_its_schema_are_set_and_undone_together(project, form):
    ops.edit_schema(project, schema())
    undo = ops.set_form(project, form)
    assert (project.form.data, project.schema) == (form.data, form.schema)
    redo = undo.apply()
    assert (project.form, project.schema_source) == (None, schema())
    redo.apply()
    ops.remove_form(project).apply()
    ops.change_output(project, OutputSettings("{sender}", {"columns": ["/payee"]}))
    project.close()
    with Project.open(project.path) as again:
        assert (again.form.name, again.form.data) == ("blank.docx", form.data)
        assert again.output == OutputSettings("{sender}", {"columns": ["/payee"]})


def test_constants_are_written_but_neither_looked_for_nor_reviewed(project, records, tmp_path):
    edited = project.schema
    edited["properties"]["subject"][OFF] = True
    for payee in ("Acme", "Acme Ltd"):
        edited["properties"]["payee"][CONSTANT] = payee
        ops.edit_schema(project, json.dumps(edited))
        if payee == "Acme":
            assert [*refill(project, 1).entries] == ["/sender"]
    [saved] = save_filled_forms(project, tmp_path / "out.docx", [1])
    assert written(saved.path).startswith("From Ada to Acme Ltd,")


def test_a_batch_makes_new_files_and_says_what_it_left(project, records, tmp_path):
    first, second, third = save_filled_forms(project, tmp_path)
    assert first.path.name == "a (2).docx" and (tmp_path / "a.docx").read_text().startswith("send")
    assert "Ada" in written(first.path) and "Bo" not in written(first.path)
    assert [each.pointer for each in first.left_blank] == ["/payee"]
    assert (second.done, second.total, third.path) == (2, 3, None) and "not been" in third.failure
    ops.change_output(project, replace(project.output, file_pattern="{sender}"))
    steps = save_filled_forms(project, tmp_path, [2, 1], include_doubtful=True)
    assert next(steps).path == tmp_path / "Cy.docx"
    steps.close()
    assert not (tmp_path / "Ada.docx").exists()
    ops.edit_text(project, 1, 8, "Ada", "Eve")
    [stale] = save_filled_forms(project, tmp_path, [1])
    assert "fill it again" in stale.failure


def test_a_group_fills_one_form(project, records, tmp_path):
    ops.edit_text(project, 2, 0, "sender", "subject")
    refill(project, 2)
    group = ops.group_documents(project, [1, 2]).document
    [saved] = save_filled_forms(project, tmp_path / "out.docx", [group], include_doubtful=True)
    assert written(saved.path) == "From Ada to Bo, about ../Cy."


@pytest.mark.parametrize("name", ["blank.docx", "copy.docx", "a.docx", "link.docx", "work.deg"])
def test_the_blank_form_the_sources_and_the_project_are_never_replaced(
    project, records, form, tmp_path, name
):
    (tmp_path / "copy.docx").write_bytes(form.data)
    (tmp_path / "link.docx").hardlink_to(tmp_path / "a.docx")
    before = (tmp_path / name).stat()
    with pytest.raises(FormError, match="another name"):
        list(save_filled_forms(project, tmp_path / name, [1]))
    assert (tmp_path / name).stat().st_ino == before.st_ino
