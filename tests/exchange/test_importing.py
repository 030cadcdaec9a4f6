import json
from email.message import EmailMessage

import pytest

from deg.exchange import ExchangeError, Format, export, import_files, import_label_studio
from deg.parsers.parsed_value import DateOrder
from deg.project import Project
from deg.project import operations as ops

from ..project.scripted import INVOICE, populate, refill, schema, span_of


def test_a_folder(project, tmp_path):
    (tmp_path / "sub").mkdir()
    files = {"10.txt": "ten", "2.txt": "two", "empty.txt": "", "sub/2.txt": "deep", "a.exe": "x"}
    for name, text in (files | {".hidden.txt": "h", "~$lock.docx": "l"}).items():
        (tmp_path / name).write_text(text)
    steps = list(import_files(project, [tmp_path, tmp_path / "gone.txt", project.path]))
    assert [entry.name for entry in project.queries.documents()] == [
        "2.txt",
        "10.txt",
        "sub/2.txt",
    ]
    failures = " ".join(step.failure for step in steps if step.failure)
    assert all(words in failures for words in ("is empty", "does not exist", "is a project"))
    assert "a.exe" in steps[0].notes[0] and steps[-1].done == steps[-1].total
    assert not any(step.inverse for step in import_files(project, [tmp_path]))
    ops.joined("Import", [step.inverse for step in steps]).apply()
    assert not project.queries.documents()


def test_attachments(project, tmp_path):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "a@example.com", "Invoice"
    mail.set_content("See attached.")
    mail.add_attachment(
        b"total: 5", maintype="application", subtype="octet-stream", filename="i.txt"
    )
    (tmp_path / "m.eml").write_bytes(bytes(mail))
    (step,) = import_files(project, [tmp_path / "m.eml"])
    assert step.attachments == project.original(1).attachments != ()
    list(import_files(project, [tmp_path / "m.eml"], with_attachments=True))
    assert [entry.name for entry in project.queries.documents()] == ["m.eml", "m.eml > i.txt"]


def test_label_studio_there_and_back(project, document, tmp_path):
    ops.confirm(project, document, "/total")
    ops.correct_to_typed(project, document, "/note", "typed")
    ops.mark_absent(project, document, "/paid")
    ops.remove_row(project, document, "/items/0")
    ops.confirm(project, document, "/items/1/price")
    export(project, tmp_path / "ls.json", Format.LABEL_STUDIO)
    before = project.review(document)
    assert import_label_studio(project, tmp_path / "ls.json").documents == (document,)
    assert project.review(document).pins == before.pins
    with Project.untitled() as other:
        ops.edit_schema(other, schema())
        (copy,) = import_label_studio(other, tmp_path / "ls.json").documents
        assert other.review(copy).pins == before.pins
        assert refill(other, copy).result == before.result


def tasks(path, text, *labelled, shift=0):
    results = []
    for label, words in labelled:
        start, end = span_of(text, words)
        value = {"start": start + shift, "end": end + shift, "text": words, "labels": [label]}
        results.append({"id": words, "type": "labels", "value": value})
    annotations = [{"result": results}, {"result": [], "was_cancelled": True}]
    path.write_text(json.dumps([{"data": {"text": text}, "annotations": annotations}, {"id": 2}]))
    return path


def test_label_studios_own_annotations(project, tmp_path):
    text = f"😀 03/04/2025\n{INVOICE}"
    populate(project, text)
    labelled = [("Total", "90.00"), ("what", "Nuts"), ("items.price", "30.00"), ("what", "Ada")]
    labelled += [("date", "03/04/2025"), ("PERSON", "desk")]
    done = import_label_studio(project, tasks(tmp_path / "t.json", text, *labelled, shift=1))
    review = project.review(*done.documents)
    assert (review.result["total"], review.fields["/total"].state) == (90, "corrected")
    assert [item["what"] for item in review.result["items"]] == ["Bolts", "Nuts", "Washers", "Ada"]
    assert review.fields["/items/1/price"].state == "confirmed" and review.fields["/date"].flag
    assert [orphan.field for orphan in ops.orphans(project)] == ["/PERSON"]
    assert "left out: 2" in done.notes[0] and "PERSON" in done.notes[1]
    ops.choose_date_order(project, DateOrder.DMY)
    assert project.review(1).result["date"] == "2025-04-03"
    assert "/date" not in [doubt.pointer for doubt in project.queries.queue()]
    done.inverse.apply()
    assert not project.review(1).pins


def test_label_studio_into_an_empty_project(project, tmp_path):
    path = tasks(
        tmp_path / "t.json", "Ada and Bob in Rome", ("PER", "Ada"), ("PER", "Bob"), ("LOC", "Rome")
    )
    (document,) = import_label_studio(project, path).documents
    assert project.review(document).result == {"PER": ["Ada", "Bob"], "LOC": "Rome"}
    path.write_text('[{"text": "minimal"}]')
    with pytest.raises(ExchangeError, match="JSON-MIN"):
        import_label_studio(project, path)
