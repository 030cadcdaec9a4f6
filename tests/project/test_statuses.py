import csv
from dataclasses import replace

import pytest

from deg.api import FillOptions
from deg.exchange import export
from deg.project import operations as ops

from .scripted import INVOICE, populate, schema

DESCRIBED = schema(total={"type": "number", "description": "With tax"})


def status(project, document):
    assert project.queries.entry(document).status is project.review(document).status
    return project.review(document).status


def test_partly_checked_is_told_from_wholly_checked(project, tmp_path):
    partly, wholly = populate(project, INVOICE, INVOICE)
    ops.confirm(project, partly, "/total")
    ops.confirm_all(project, wholly)
    assert "Wholly checked: 1 document." in str(export(project, tmp_path / "a.csv"))
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as stream:
        said = [row["status"] for row in csv.DictReader(stream)]
    assert said == [status(project, partly), status(project, wholly)]
    assert said == ["partly checked", "reviewed"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda p: ops.edit_schema(p, DESCRIBED), "reviewed"),
        (lambda p: ops.edit_schema(p, schema(paid=None)), "reviewed"),
        (lambda p: p.expect_binding("deg-latest", "b2"), "reviewed"),
        (
            lambda p: ops.change_settings(p, replace(p.settings, options=FillOptions(max_items=9))),
            "reviewed",
        ),
        (lambda p: ops.edit_schema(p, schema(tax={"type": "number"})), "stale"),
        (lambda p: ops.edit_schema(p, schema().replace('"what"', '"which"')), "stale"),
        (lambda p: ops.edit_schema(p, schema(total={"type": "number", "maximum": 1})), "stale"),
        (lambda p: ops.edit_text(p, 1, len(INVOICE), "", "- Pins | 1.00\n"), "stale"),
    ],
)
def test_a_wholly_checked_document_is_stale_only_if_a_fill_has_something_to_add(
    project, document, change, expected
):
    ops.confirm_all(project, document)
    change(project)
    assert status(project, document) == expected


def test_it_is_stale_once_something_is_unchecked_again(project, document):
    ops.confirm_all(project, document)
    ops.edit_schema(project, DESCRIBED)
    for uncheck in (ops.clear, ops.add_row):
        undo = uncheck(project, document, "/total" if uncheck is ops.clear else "/items")
        assert status(project, document) == "stale"
        undo.apply()
        assert status(project, document) == "reviewed"
