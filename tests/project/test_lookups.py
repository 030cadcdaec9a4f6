import pytest

from deg.api.lists import LookupTable
from deg.project import DocumentStatus, Project
from deg.project import operations as ops
from deg.project.batches import carry_over
from deg.schema.plan import ListName

from .scripted import populate, refill, schema
from .test_checks import pending

SUPPLIERS = ListName("Suppliers")
COLUMNS = ("Name", "Account", "Limit")
ROWS = [
    ("Acme Trading Ltd.", "0071", "1,250.00"),
    ("Birch & Sons", "0072", ""),
    ("Cole", "0073", "see row 4"),
    ("Eames", "#N/A", "#DIV/0!"),
    ("Finch", "0076", "EUR 80"),
    ("Dunn", "0074", "5"),
    ("Dunn", "0075", "5"),
]
BROUGHT = {"account": "Account", "limit": "Limit"}
LOOKUP = {"list": "suppliers", "column": "name", "bring": BROUGHT}
FIELDS = {"account": {"type": "string"}, "limit": {"type": "number"}}
FIELDS |= {"supplier": {"type": "string", "x-deg-lookup": LOOKUP}}


def looked_up(project, name, rows=ROWS):
    (document,) = populate(project, f"supplier: {name}\n", filled=False)
    ops.edit_schema(project, schema(**FIELDS))
    if rows:
        ops.set_list(project, SUPPLIERS, LookupTable(COLUMNS, rows))
    refill(project, document)
    return document


def values(project, document):
    return [project.review(document).result.get(name) for name in ("supplier", *BROUGHT)]


@pytest.mark.parametrize(
    ("name", "found", "doubted"),
    [
        ("ACME trading ltd", ["Acme Trading Ltd.", "0071", 1250], ()),
        ("Birch & Sons", ["Birch & Sons", "0072", None], ()),
        ("Cole", ["Cole", "0073", None], ("/limit",)),
        ("Eames", ["Eames", None, None], ("/account", "/limit")),
        ("Finch", ["Finch", "0076", 80], ()),
        ("Dunn", ["Dunn", None, 5], ("/account",)),
        ("Birch & Sons ?", ["Birch & Sons", "0072", None], ("/account", "/limit", "/supplier")),
    ],
)
def test_a_listed_value_brings_its_row(project, name, found, doubted):
    document = looked_up(project, name)
    assert (values(project, document), pending(project, document)) == (found, doubted)


def test_a_near_match_is_offered_and_never_taken(project):
    document = looked_up(project, "Acne Trading")
    answer = project.review(document).answers["/supplier"]
    assert answer.doubt == "“Acne Trading” is not in your list “suppliers”."
    assert values(project, document) == ["Acne Trading", None, None]
    ops.correct_to_alternative(project, document, "/supplier", 0)
    assert values(project, document) == ["Acme Trading Ltd.", "0071", 1250]
    assert pending(project, document) == ()


def test_an_unlisted_value_can_be_confirmed(project):
    document = looked_up(project, "Zed")
    ops.confirm(project, document, "/supplier")
    assert pending(project, document) == ()
    assert project.review(document).checks[0].passed is False


def test_a_checked_value_is_kept_but_flagged_when_the_list_disagrees(project):
    document = looked_up(project, "Birch & Sons")
    ops.confirm_all(project, document)
    undo = ops.set_list(project, SUPPLIERS, LookupTable(COLUMNS, [("Birch & Sons", "9", "")]))
    assert (values(project, document)[1], pending(project, document)) == ("0072", ("/account",))
    undo.apply()
    assert project.review(document).status is DocumentStatus.REVIEWED


def test_without_its_list_a_lookup_needs_review(project):
    document = looked_up(project, "Cole", rows=None)
    assert "/supplier" in pending(project, document)
    assert "was not given" in project.review(document).answers["/supplier"].doubt


def test_the_list_is_saved_and_goes_to_the_next_batch(project, tmp_path):
    looked_up(project, "Cole")
    project.close()
    with Project.open(project.path) as old, Project.open(tmp_path / "b.deg", create=True) as new:
        carry_over(old, new)
        assert [*map(tuple, new.lists.table(SUPPLIERS).rows)] == ROWS
