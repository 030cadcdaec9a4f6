import json

import pytest

from deg.exchange import Format, export, import_label_studio
from deg.project import Project
from deg.project import operations as ops

from ..project.scripted import refill, schema


@pytest.fixture
def exported(project, document, tmp_path):
    def task():
        export(project, tmp_path / "ls.json", Format.LABEL_STUDIO)
        return json.loads((tmp_path / "ls.json").read_bytes())[0]

    return task


def words(regions):
    return [region["value"]["text"] for region in regions]


def test_a_wholly_checked_document_is_an_annotation(project, document, exported):
    ops.confirm_all(project, document)
    task = exported()
    assert not task["predictions"] and len(task["annotations"][0]["result"]) == 10


def test_an_annotator_who_starts_from_the_prediction_keeps_the_checked_spans(
    project, document, exported, tmp_path
):
    ops.correct_to_alternative(project, document, "/total", 0)
    ops.confirm(project, document, "/items/1/price")
    task = exported()
    (prediction,) = task["predictions"]
    assert not task["annotations"] and {"90.00", "00417"} <= set(words(prediction["result"]))
    task["annotations"] = [{"result": prediction["result"]}]
    (tmp_path / "back.json").write_text(json.dumps([task]))
    with Project.untitled() as other:
        ops.edit_schema(other, schema())
        (copy,) = import_label_studio(other, tmp_path / "back.json").documents
        review = refill(other, copy)
        assert review.result == project.review(document).result
        # A passage does not show the annotator which choice the model made.
        unchecked = {at for at, each in review.fields.items() if not each.annotation}
        assert unchecked == {"/paid", "/note"}
