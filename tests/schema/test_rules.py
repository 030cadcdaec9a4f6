import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.schema import SchemaError, compile_schema

NUMBER, TEXT, DATE = {"type": "number"}, {"type": "string"}, {"type": "string", "format": "date"}
ROWS = {"type": "array", "items": {"properties": {"amount": NUMBER}}}
FIELDS = {"total": NUMBER, "name": TEXT, "due": DATE, "items": ROWS, "fees": ROWS}
FIELDS |= {"method": {"enum": ["card", "cash"]}, "seller": {"properties": {"iban": TEXT}}}


def fault(schema):
    with pytest.raises(SchemaError) as raised:
        compile_schema(schema)
    (problem,) = raised.value.problems
    return problem


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("totl > 0", 'did you mean "total"?'),
        ("iban(seller.ibn)", 'no field "ibn" in "seller"'),
        ("total = 5", "is written =="),
        ("total >", "cannot be read"),
        ("", "cannot be read"),
        ("total + 1", "compare it with something"),
        ("1 < 2", "names no field"),
        ("items.amount > 0", "is a list; use sum"),
        ("items == 3", "a list cannot be compared"),
        ("sum(total) > 0", "adds up a list's rows"),
        ("sum(items.amount + fees.amount) > 0", "one list"),
        ("sum(sum(items.amount)) > 0", "inside another"),
        ("summ(items.amount) > 0", 'did you mean "sum"?'),
        ("abs(total, total) > 0", "takes one value"),
        ("name > 3", "is text, so > cannot compare it"),
        ("due >= total", "is a number, where a date is needed"),
        ('due > "next week"', "is not a date"),
        ('method == "crad"', 'did you mean "card"?'),
        ("iban(total)", "where text is needed"),
        ('check_digit(name, "xx.none")', "python-stdnum knows"),
        ('check_digit(name, "util")', "python-stdnum knows"),
        ("seller == 1", "not a single value"),
        ("total ** 2 > 0", "can use only"),
        ("items[0].amount > 0", "only a field's name"),
        ("name.upper() == name", "can use only"),
        ("-" * 200 + "total > 0", "inside one another"),
        ("total + " * 100 + "1 > 0", "at most 500 characters"),
    ],
)
def test_a_bad_rule_is_a_schema_error_at_its_place(rule, words):
    problem = fault({"properties": FIELDS, "x-deg-checks": ["total > 0", rule]})
    assert problem.loc == ("x-deg-checks", 1)
    assert words in problem.msg


def test_rules_belong_in_a_list_on_a_whole_object():
    rules = {"x-deg-checks": ["total > 0"]}
    assert "list of rules" in fault({"properties": FIELDS, "x-deg-checks": "total > 0"}).msg
    problem = fault({"properties": {"items": ROWS | rules}})
    assert problem.loc == ("properties", "items", "x-deg-checks")
    branches = [{"properties": {"total": NUMBER}} | rules, {"properties": {"name": TEXT}}]
    assert fault({"oneOf": branches}).loc == ("oneOf", 0, "x-deg-checks", 0)


def test_rules_follow_references():
    row = {"properties": {"amount": NUMBER}, "x-deg-checks": ["amount > 0"]}
    maybe = {"anyOf": [{"$ref": "#/$defs/row"}, {"type": "null"}]}
    plan = compile_schema({"$defs": {"row": row}, "properties": {"fee": maybe}})
    assert [(path, rule.text) for path, rule in plan.rules] == [("/fee", "amount > 0")]


WORDS = [*FIELDS, "amount", "sum", "count", "abs", "requires", "iban", "and", "or", "not"]
WORDS += ["1", "2.5", "'card'", "_0", "__", "é"]


@given(st.lists(st.sampled_from([*WORDS, *"()+-*/.,<>`'\"#\\\0\n", "=="]) | st.text(max_size=2)))
def test_any_text_is_a_rule_or_a_schema_error(words):
    try:
        plan = compile_schema({"properties": FIELDS, "x-deg-checks": [" ".join(words)]})
    except SchemaError as error:
        assert error.problems[0].loc == ("x-deg-checks", 0)
    else:
        assert len(plan.rules) == 1
