"""Next week's batch: a project like this one, new files, and what is not yet exported."""

import json
from dataclasses import replace

import pytest

from deg.exchange import ExchangeError, export, import_files, new_files
from deg.forms import Form, FormKind
from deg.parsers.parsed_value import DateOrder
from deg.project import OutputSettings, Project
from deg.project import operations as ops
from deg.project.batches import carry_over
from deg.project.export_log import ExportState

from ..project.scripted import INVOICE, populate, refill, schema


@pytest.fixture
def inbox(tmp_path, project):
    (folder := tmp_path / "in").mkdir()
    (folder / "1.txt").write_text(INVOICE)
    (folder / "bad.pdf").write_bytes(b"%PDF-1.7 cut short")
    ops.edit_schema(project, schema())
    list(import_files(project, [folder]))
    return folder


def states(project):
    return list(project.exports.states(e.id for e in project.queries.records()).values())


def export_rest(project, path):
    summary = export(project, path, only_unexported=True)
    return [each["file"] for each in json.loads(path.read_text())], str(summary)


def test_a_new_batch_has_everything_but_the_documents(project, inbox, tmp_path):
    ops.set_form(project, Form("f.pdf", FormKind.PDF, b"%PDF", json.loads(schema())))
    ops.choose_date_order(project, DateOrder.DMY)
    ops.change_settings(project, replace(project.settings, threshold=0.5))
    ops.change_output(project, OutputSettings("{n}", {"flat": True}))
    ops.edit_schema(project, "{ half typed")
    (inbox / "2.txt").write_text("total: 2")
    with Project.open(tmp_path / "next.deg", create=True) as batch:
        carry_over(project, batch)
        for name in ("schema", "schema_source", "form", "settings", "output"):
            assert getattr(batch, name) == getattr(project, name)
        assert not batch.queries.documents()
        assert new_files(batch) == [inbox / "2.txt"]


def test_only_files_that_were_never_met_are_offered(project, inbox):
    refill(project, 1)
    export(project, inbox / "out.csv")
    project.erase(1)
    assert new_files(project) == []
    (inbox / "may").mkdir()
    (inbox / "may" / "2.txt").write_text("total: 2")
    (inbox / "1.txt").write_text("total: 7")
    assert new_files(project) == [inbox / "1.txt", inbox / "may" / "2.txt"]
    steps = import_files(project, project.arrivals.folders, only_new=True)
    assert [step.name for step in steps] == ["1.txt", "may/2.txt"]
    assert new_files(project) == []


def test_a_folder_that_is_gone_offers_nothing(project, inbox):
    inbox.rename(inbox.with_name("away"))
    assert new_files(project) == []


def test_the_new_documents_are_those_of_the_latest_import_that_added_any(project, inbox):
    (inbox / "2.txt").write_text("total: 2")
    project.arrivals.begin_import()
    [step] = import_files(project, [inbox], only_new=True)
    project.arrivals.begin_import()
    assert project.arrivals.new_records() == {2}
    step.inverse.apply()
    assert project.arrivals.new_records() == {1}


def test_a_document_corrected_after_its_export_goes_out_again(project, tmp_path):
    first, second = populate(project, INVOICE, "total: 2")
    export(project, tmp_path / "look.html")
    assert states(project) == [ExportState.NEVER] * 2
    export(project, tmp_path / "1.csv")
    ops.confirm_all(project, second)
    with pytest.raises(ExchangeError, match="none has changed"):
        export_rest(project, tmp_path / "2.json")
    undo = ops.correct_to_typed(project, first, "/total", "5")
    assert states(project) == [ExportState.CHANGED, ExportState.EXPORTED]
    undo = undo.apply()
    assert states(project) == [ExportState.EXPORTED] * 2
    undo.apply()
    populate(project, "total: 3", filled=False)
    names, words = export_rest(project, tmp_path / "2.json")
    assert names == ["invoice-1.txt"]
    assert "which these replace: invoice-1.txt" in words and "Not filled: 1 document" in words
    with pytest.raises(ExchangeError, match="would be lost"):
        export_rest(project, tmp_path / "2.json")


def test_a_change_that_needs_no_refill_is_noticed_too(project, tmp_path):
    ids = populate(project, "date: 03/04/2025", "total: 2", "number: 7")
    export(project, tmp_path / "1.csv")
    ops.choose_date_order(project, DateOrder.DMY)
    ops.group_documents(project, ids[1:])
    assert states(project) == [ExportState.CHANGED] * 2
