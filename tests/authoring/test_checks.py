import json

import pytest

from deg.authoring import check_edits, edits
from deg.authoring.check_builder import scopes_of, templates_of
from deg.authoring.check_suggestions import as_advice, suggest
from deg.authoring.errors import AuthoringError
from deg.project import Project
from deg.project import operations as ops
from deg.schema import compile_schema
from deg.schema.plan import ListName, Lookup
from deg.schema.rules import parse_rule

from ..project.scripted import populate, refill, schema

NUMBER, TEXT, DATE = {"type": "number"}, {"type": "string"}, {"type": "string", "format": "date"}
SOURCE = schema(net=NUMBER, tax=NUMBER, tip=NUMBER, due=DATE, bank=TEXT)
IBANS = ("GB82 WEST 1234 5698 7654 32", "DE89370400440532013000")


def invoice(n, tip=0, slip=0):
    return (
        f"number: N-{n}\ndate: 2025-03-0{n}\ndue: 2025-04-0{n}\nbank: {IBANS[n % 2]}\n"
        f"- Bolts | {n}0.50\n- Nuts | 7.00\nnet: {n}7.50\ntax: {n}.25\n"
        f"total: {11 * n + 7.75 + tip + slip}\n" + f"tip: {tip}\n" * bool(tip)
    )


def suggested(*texts, source=SOURCE):
    with Project.untitled() as project:
        documents = populate(project, *texts, filled=False)
        ops.edit_schema(project, source)
        found = suggest(project.plan, [refill(project, each) for each in documents])
    return {each.rule.text: each for each in found}


def test_the_rules_that_documents_obey_are_offered_until_the_schema_has_them():
    texts = invoice(1), invoice(2), invoice(3), invoice(4, slip=100)
    found = suggested(*texts)
    assert {text: each.tally[:2] for text, each in found.items()} == {
        "sum(items.price) == net": (4, 4),
        "net + tax == total": (3, 4),
        "due >= date": (4, 4),
        "iban(bank)": (4, 4),
        "unique(number)": (4, 4),
    }
    assert (
        as_advice(found["net + tax == total"]).message
        == "Net + tax = total. This holds in 3 of 4 documents."
    )
    source = SOURCE
    for each in found.values():
        source = as_advice(each).fix.apply(source).text
    assert not suggested(*texts, source=source)


def test_a_term_that_only_some_documents_have_is_optional():
    found = suggested(invoice(1), invoice(2, tip=5), invoice(3), invoice(4, tip=2))
    assert [text for text in found if text.endswith("total")] == ["net + tax + (tip or 0) == total"]


def test_two_documents_are_too_few():
    assert not suggested(invoice(1), invoice(2))


def test_every_option_of_every_template_makes_a_rule():
    group = {
        "properties": {
            "Net price": NUMBER,
            "and": NUMBER,
            "at": {"type": "string", "format": "time"},
        }
    }
    source = schema(due=DATE, seller=group, way={"enum": ["card", 'a "b"', "{x}"]})
    scopes = scopes_of(compile_schema(json.loads(source)))
    assert [each.title for each in scopes] == ["The document", "Each row of items"]
    for scope in scopes:
        for template in templates_of(scope):
            options = [
                [*(o.text for o in gap.options), "-1.50" * (not gap.options)]
                for gap in template.gaps
            ]
            first = [texts[at] for texts, at in zip(options, template.first_choices(), strict=True)]
            for at, texts in enumerate(options):
                for text in filter(None, texts):
                    assert parse_rule(
                        template.rule([*first[:at], text, *first[at + 1 :]]), scope.record
                    )


def test_a_rule_goes_into_a_tables_rows_and_comes_out_again():
    added = check_edits.add_rule(SOURCE, "/items/*", "price > 0").text
    assert [path for path, _ in compile_schema(json.loads(added)).rules] == ["/items/*"]
    assert json.loads(check_edits.remove_rule(added, "/items/*", "price > 0").text) == json.loads(
        SOURCE
    )


def test_a_lookup_follows_the_fields_that_it_brings():
    lookup = Lookup(ListName("firms"), "Name", (("Town", "Town"),))
    text = check_edits.set_lookup(schema(firm={"enum": ["A", "B"]}), "/firm", lookup).text
    assert compile_schema(json.loads(text)).lookups == {"/firm": lookup}
    text = edits.rename(text, "/Town", "city").text
    assert compile_schema(json.loads(text)).lookups["/firm"].brought == (("city", "Town"),)
    with pytest.raises(AuthoringError, match="does not fit the schema's checks"):
        edits.choose(text, "/firm", "A, B")
    text = edits.remove(text, "/city").text
    assert compile_schema(json.loads(text)).lookups["/firm"].brought == ()
