from deg.documents import read_document
from deg.evaluation.figures import figures
from deg.evaluation.marks import mark
from deg.evaluation.reviewed import project_cases
from deg.project import operations as ops

from ..project.scripted import INVOICE, ScriptedEngine, populate, span_of


def marked(project):
    (case,) = project_cases(project)
    return mark(case, ScriptedEngine().fill(case.request))


def test_a_document_with_nothing_checked_is_no_case(project):
    populate(project, INVOICE)
    assert list(project_cases(project)) == []


def test_a_case_is_read_as_a_fill_reads_its_document(project):
    populate(project, filled=False)
    table = read_document(b"what,price\nBolts,4\nNuts,9\n", name="stock.csv")
    (document,), _ = ops.add_documents(project, [table])
    ops.correct_to_value(project, document, "/total", 13)
    (case,) = project_cases(project)
    assert case.request.document.structure.tables
    assert case.request.document == project.fill_task(document).request.document


def test_only_what_was_checked_is_gold(project, document):
    ops.confirm(project, document, "/number")
    ops.correct_to_span(project, document, "/total", span_of(INVOICE, "90.00"))
    ops.mark_absent(project, document, "/date")
    (case,) = project_cases(project)
    assert (case.id, case.name) == (str(document), "invoice-1.txt")
    assert case.known == {"/number", "/total", "/date"}
    assert (case.gold["total"], case.gold["paid"]) == (90, None)
    assert case.spans["/total"] == list(span_of(INVOICE, "90.00"))
    assert not case.knows("/paid")
    verdicts = {m.pointer: (m.got, m.is_right) for m in marked(project).marks}
    assert verdicts == {
        "/number": ("00417", True),
        "/date": ("2025-03-14", False),
        "/total": (108, False),
    }


def test_a_cell_is_marked_in_its_own_row_though_another_has_its_value(project, document):
    ops.correct_to_typed(project, document, "/items/1/price", "20")
    card = marked(project)
    assert [(m.answered_at, m.got, m.is_right) for m in card.marks] == [
        ("/items/1/price", 30, False)
    ]
    assert card.surplus_rows == 0


def test_a_row_that_the_user_removed_is_surplus(project, document):
    ops.remove_row(project, document, "/items/0")
    card = marked(project)
    assert [m.got for m in card.marks] == ["Bolts", 40]
    assert figures([card]).invented == 1


def test_a_value_whose_text_was_edited_is_unknown_again(project, document):
    ops.confirm_all(project, document)
    assert figures([marked(project)]).f1 == 1
    ops.edit_text(project, document, INVOICE.index("00417"), "00417", "00999")
    (case,) = project_cases(project)
    assert not case.knows("/number")
    assert case.knows("/items")
