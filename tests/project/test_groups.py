import io
from base64 import b64encode

import pytest
from pypdf import PdfReader, PdfWriter

from deg.documents import Attachment, Document, read_document
from deg.parsers.parsed_value import DateOrder
from deg.project import DocumentStatus, NoSuchDocument, Project, Refused, State
from deg.project import operations as ops
from deg.project.fill_all import FillAll

from .scripted import ScriptedEngine, populate, refill, schema, span_of

MAIL = "number: 00417\ntotal: 100.00\nnote: Call Ada\n- Bolts | 40.00\n"
BILL = "number: 00417\ndate: 2025-03-14\ntotal: 108.00\n- Bolts | 40.00\n- Nuts | 30.00\nZanzibar\n"
OTHER = "number: 9\ntotal: 1.00 ?\n"


@pytest.fixture
def ids(project):
    mail, bill, other = populate(project, MAIL, BILL, OTHER)
    return ops.group_documents(project, [mail, bill]).document, mail, bill, other


def check_index(project):
    """The list, the queue and the statistics say what the reviews say."""
    entries, queries = project.queries.records(), project.queries
    reviews = [project.review(each.id) for each in entries]
    assert [(e.name, e.status) for e in entries] == [(r.name, r.status) for r in reviews]
    pending = {(r.document, pointer) for r in reviews for pointer in r.pending}
    assert {(item.document, item.pointer) for item in queries.queue()} == pending
    assert queries.statistics().to_review == len(pending)
    assert queries.statistics().total == sum(len(r.entries) for r in reviews)


def items(project, record):
    return [(row.get("what"), row.get("price")) for row in project.review(record).result["items"]]


def test_a_group_is_one_record_whose_values_lead_to_their_documents(project, ids):
    group, mail, bill, other = ids
    assert [(e.id, e.members) for e in project.queries.records()] == [
        (group, (mail, bill)),
        (other, ()),
    ]
    assert [each.id for each in project.queries.documents()] == [mail, bill, other]
    assert [each.id for each in project.queries.records("zanzibar")] == [group]
    assert (project.queries.first(), project.record_of(bill)) == (group, group)
    review = project.review(group)
    assert review.pending == ("/total",)
    assert items(project, group) == [("Bolts", 40), ("Nuts", 30)]
    for pointer, document in (("/note", mail), ("/date", bill), ("/items/1/what", bill)):
        answer = project.placed_response(group).fields[pointer]
        source = review.source_of(answer)
        assert (source.document, source.text[slice(*answer.span)]) == (document, answer.text)
    seen = review.seen_in(bill)
    assert seen.text == BILL and seen.answers["/date"].span and not seen.answers["/note"].span
    assert project.grid_row(group)["/total"].is_doubted
    check_index(project)


def test_a_choice_survives_refills_regrouping_reopening_and_undo(project, ids):
    group, mail, bill, other = ids
    undo = ops.correct_to_alternative(project, group, "/total", 0)
    for document in (mail, bill):
        refill(project, document)
    field = project.review(group).fields["/total"]
    assert (field.answer.value, field.answer.source) == (108, "invoice-2.txt")
    assert field.state is State.CORRECTED and not field.needs_review
    regroup = ops.group_documents(project, [group, other], "Claim")
    assert project.review(regroup.document).result["total"] == 108
    check_index(project)
    regroup.apply().apply().apply()
    assert project.review(group).result["total"] == 108
    redo = undo.apply()
    assert project.review(group).fields["/total"].needs_review
    redo.apply()
    project.close()
    with Project.open(project.path) as again:
        assert again.review(group).result["total"] == 108
        check_index(again)


def test_values_that_were_checked_apart_can_disagree(project, ids):
    group, mail, bill, _ = ids
    for document in (mail, bill):
        ops.confirm_all(project, document)
    assert project.review(group).pending == ("/total",)
    check_index(project)
    ops.confirm(project, group, "/total")
    assert project.review(group).status is DocumentStatus.REVIEWED
    assert project.review(group).result["date"] == "2025-03-14"  # not the mail's checked absence
    check_index(project)


def test_correcting_clearing_and_marking_absent(project, ids):
    group, _, bill, _ = ids
    with pytest.raises(Refused):
        ops.correct_to_span(project, group, "/note", (0, 3))
    ops.correct_to_span(project, group, "/note", span_of(BILL, "Zanzibar"), source=bill)
    ops.correct_to_typed(project, group, "/paid", "yes")
    ops.mark_absent(project, group, "/number")
    result = project.review(group).result
    assert (result["note"], result["paid"], "number" in result) == ("Zanzibar", True, False)
    check_index(project)
    ops.clear(project, group, "/number")
    assert project.review(group).result["number"] == "00417"


def test_rows_of_a_group(project, ids):
    group, mail, bill, _ = ids
    ops.correct_to_typed(project, group, "/items/0/what", "Screws")
    ops.correct_to_typed(project, group, "/items/0/price", "41")
    assert items(project, group) == [("Screws", 41), ("Nuts", 30)]
    added = ops.add_row(project, group, "/items")
    ops.correct_to_typed(project, group, f"{added.pointer}/what", "Pins")
    ops.move_row(project, group, added.pointer, 1)
    assert items(project, group) == [("Screws", 41), ("Pins", None), ("Nuts", 30)]
    undo = ops.remove_rows(project, group, ["/items/0/price", "/items/1"])
    for document in (mail, bill):
        refill(project, document)
    assert items(project, group) == [("Nuts", 30)]
    check_index(project)
    undo.apply()
    assert len(items(project, group)) == 3


def test_lists_that_were_checked_apart_are_checked_again_if_they_may_double(project):
    documents = populate(project, "- Bolts | 40.00", "- Bolts | 45.00")
    for document in documents:
        ops.confirm_all(project, document)
    group = ops.group_documents(project, documents).document
    assert project.review(group).response.arrays["/items"].needs_review
    ops.confirm(project, group, "/items")
    assert not project.review(group).response.arrays["/items"].needs_review
    check_index(project)


def test_a_checked_list_is_flagged_if_an_edit_joins_two_of_its_rows(project):
    documents = populate(project, "- Bolts | 40.00", "- Nuts | 30.00")
    group = ops.group_documents(project, documents).document
    ops.confirm(project, group, "/items")
    ops.correct_to_typed(project, group, "/items/1/what", "Bolts")
    ops.correct_to_typed(project, group, "/items/1/price", "40")
    assert items(project, group) == [("Bolts", 40)]
    assert project.review(group).pending == ("/items",)


def test_a_group_follows_its_documents_and_the_settings(project):
    documents = populate(project, "date: 03/04/2025", "date: 2025-04-03", filled=False)
    group = ops.group_documents(project, documents).document
    told = []
    project.subscribe(told.append)
    refill(project, documents[0])
    assert project.queries.entry(group).status is DocumentStatus.STALE
    assert not ops.confirm_all(project, group)
    list(FillAll(project, ScriptedEngine(), documents=[group]).run())
    assert frozenset([group, documents[1]]) in told
    for order, is_disputed in ((DateOrder.DMY, False), (DateOrder.MDY, True)):
        ops.choose_date_order(project, order)
        assert project.review(group).fields["/date"].needs_review is is_disputed
        check_index(project)
    undo = ops.edit_schema(project, schema(date=None))
    ops.ungroup(project, [group]).apply()
    undo.apply()
    check_index(project)


def test_removing_ungrouping_and_erasing(project, ids):
    group, mail, bill, other = ids
    ops.rename_document(project, group, "Claim of Zanzibar")
    undo = ops.remove_documents(project, [group])
    assert [each.id for each in project.queries.records()] == [other]
    check_index(project)
    undo.apply()
    undo = ops.ungroup(project, [mail])
    assert [each.id for each in project.queries.records()] == [mail, bill, other]
    check_index(project)
    undo.apply()
    assert project.queries.entry(group).name == "Claim of Zanzibar"
    project.erase(mail)
    assert project.review(group).result["note"] is None
    check_index(project)
    undo = ops.ungroup(project, [group]).apply()
    project.erase(group)
    undo.apply().apply()
    with pytest.raises(NoSuchDocument):
        project.review(group)
    check_index(project)
    project.close()
    assert not any(word in project.path.read_bytes() for word in (b"Zanzibar", b"Ada", b"00417"))


def test_erasing_an_attachment_takes_it_out_of_its_mail(project, tmp_path):
    attachments = Attachment("a.txt", b"Keep this"), Attachment("Zanzibar.txt", b"A secret")
    files, path = ops.FileImport(project), tmp_path / "m.eml"
    (mail,), *_ = files.add_file(Document("m.eml", "See these.", attachments=attachments), path)
    (inner,), *_ = files.add_file(Document("m.eml > Zanzibar.txt", "A secret"), path, "#1")
    project.erase(inner)
    assert project.original(mail).attachments[0] == attachments[0]
    project.close()
    traces = b"Zanzibar", b"A secret", b64encode(b"A secret")
    assert not any(trace in project.path.read_bytes() for trace in traces)


@pytest.mark.parametrize("password", [None, "open"])
def test_erasing_an_attachment_takes_it_out_of_its_pdf(project, tmp_path, password):
    writer, path = PdfWriter(), tmp_path / "outer.pdf"
    writer.add_blank_page(200, 200)
    writer.add_attachment("a.txt", b"Keep this")
    writer.add_attachment("b.txt", b"A secret")
    if password:
        writer.encrypt(password)
    writer.write(path)
    files = ops.FileImport(project)
    (outer,), *_ = files.add_file(read_document(path, password=password), path)
    (inner,), *_ = files.add_file(Document("outer.pdf > b.txt", "A secret"), path, "#1")
    project.erase(inner)
    source = project.original(outer).source
    held = source and PdfReader(io.BytesIO(source)).attachments
    assert held is None if password else dict(held) == {"a.txt": [b"Keep this"], "b.txt": [b""]}
    project.close()
    assert b"A secret" not in project.path.read_bytes()


def test_an_attachment_is_never_taken_for_its_mail_or_its_neighbour(project, tmp_path):
    for part, name in (("", "m.eml"), ("#0", "bill.txt"), ("#1", "note.txt")):
        ops.FileImport(project).add_file(Document(name, f"See {name}"), tmp_path / "m.eml", part)
    texts = [project.review(each.id).text for each in project.queries.documents()]
    assert texts == ["See m.eml", "See bill.txt", "See note.txt"]


def test_grouping_by_folder_and_by_mail(project, tmp_path):
    files = ops.FileImport(project)
    for number, (file, part, name) in enumerate(
        [
            ("a/m.eml", "", "m.eml"),
            ("a/m.eml", "#0", "m.eml > x.pdf"),
            ("a/letter.txt", "", "letter.txt"),
            ("b/alone.txt", "", "alone.txt"),
            ("b/t.csv", "##1", "t.csv row 1"),
            ("b/t.csv", "##2", "t.csv row 2"),
            ("b/c.zip", "#0", "c.zip > 7/n.eml"),
            ("b/c.zip", "#0#0", "c.zip > 7/n.eml > y.pdf"),
            ("b/c.zip", "#1", "c.zip > 7/z.pdf"),
            ("b/c.zip", "#2", "c.zip > 8/z.pdf"),
        ]
    ):
        files.add_file(Document(name, f"text {number}"), tmp_path / file, part)

    def groups():
        return {each.name: each.members for each in project.queries.records() if each.members}

    ops.group_mails(project)
    assert groups() == {"m.eml": (1, 2), "c.zip > 7/n.eml": (7, 8)}
    undo = ops.group_by_folder(project)
    assert groups() == {"a": (1, 2, 3), "7": (7, 8, 9)}
    assert not ops.group_mails(project)
    undo.apply()
    assert groups() == {"m.eml": (1, 2), "c.zip > 7/n.eml": (7, 8)}
    with pytest.raises(Refused, match="two or more"):
        ops.group_documents(project, [4])


@pytest.mark.parametrize(("second", "pending"), [("10:02", ()), ("17:40", ("/items",))])
def test_two_equal_receipts_need_review_unless_one_is_a_copy(project, second, pending):
    receipts = populate(project, *(f"{time}\n- Taxi | 12.00\n" for time in ("10:02", second)))
    group = ops.group_documents(project, receipts).document
    assert project.review(group).pending == pending
    check_index(project)
