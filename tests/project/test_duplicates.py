from deg.project import Project
from deg.project import operations as ops

from .test_checks import filled, pending

RULE = "unique(number, total)"
FIRST, COPY, OTHER = (
    "number: A-17\ntotal: 10\n",
    "number: a 17\ntotal: 10.00\n",
    "number: B\ntotal: 10\n",
)
KEY = ("/number", "/total")


def doubt(project, document):
    return project.review(document).answers["/number"].doubt


def test_duplicates_name_each_other_until_one_is_corrected(project):
    first, other, copy = filled(project, FIRST, OTHER, COPY, rule=RULE)
    assert [pending(project, each) for each in (first, other, copy)] == [KEY, (), KEY]
    same = "has the same number and total."
    assert doubt(project, copy) == f"This may be a duplicate: “invoice-1.txt” {same}"
    ops.rename_document(project, copy, "again")
    assert doubt(project, first) == f"This may be a duplicate: “again” {same}"
    undo = ops.correct_to_typed(project, copy, "/number", "A-18")
    assert pending(project, first) == pending(project, copy) == ()
    undo.apply()
    project.close()
    with Project.open(project.path) as again:
        assert pending(again, first) == pending(again, copy) == KEY


def test_a_removed_or_erased_document_is_no_duplicate(project):
    first, second, third = filled(project, FIRST, COPY, COPY, rule=RULE)
    project.erase(first)
    assert "invoice-2.txt" in doubt(project, third)
    undo = ops.remove_documents(project, [second])
    assert pending(project, third) == ()
    undo.apply()
    assert pending(project, second) == pending(project, third) == KEY


def test_a_later_copy_does_not_reopen_a_checked_document(project):
    (first,) = filled(project, FIRST, rule=RULE)
    ops.confirm_all(project, first)
    (copy,) = filled(project, COPY, rule=RULE)
    assert (pending(project, first), pending(project, copy)) == ((), KEY)
    ops.confirm_all(project, copy)
    assert pending(project, copy) == ()


def test_documents_of_one_group_are_not_each_others_duplicates(project):
    first, copy = filled(project, FIRST, COPY, rule=RULE)
    undo = ops.group_documents(project, [first, copy])
    assert project.review(undo.document).checks[0].passed
    undo.apply()
    assert pending(project, first) == pending(project, copy) == KEY


def test_an_absent_value_is_never_a_duplicate(project):
    documents = filled(project, "total: 10\n", "total: 10\nnote: x\n", rule=RULE)
    assert [project.review(each).checks[0].passed for each in documents] == [None, None]
