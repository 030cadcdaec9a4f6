import pytest

from deg.schema.source import check_source

GOOD = """{
  "type": "object",
  "properties": {
    "name": {"type": "string", "description": "😀"},
    "total": {
      "type": "number"
    },
    "paid": {"type": "boolean"}
  },
  "required": ["name"]
}"""


def edited(old, new, newline="\n"):
    assert old in GOOD
    return GOOD.replace(old, new, 1).replace("\n", newline)


def test_a_good_schema_with_a_byte_order_mark():
    check = check_source("\ufeff" + GOOD)
    assert (check.problems, len(check.plan.leaves), check.schema["type"]) == ((), 3, "object")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("old", "new", "line", "marked", "words"),
    [
        ('"object",', '"object"', 2, '"object"', "comma is missing"),
        ("    },", "    }", 7, "}", "comma is missing"),
        ('"total"', "“total”", 5, "“", "curly"),
        ('"number"', '"number”', 6, "”", "curly"),
        ('"paid"', '"paid”', 8, "”", "curly"),
        ('"number"', "'number'", 6, "'", "double quotes"),
        ('"total"', "total", 5, "total", "double quotes"),
        ('"number"', "number", 6, "number", "double quotes"),
        ('"number"', '"number', 6, '"number', "no closing quote"),
        ('"paid":', '"paid"', 8, '"paid"', "colon"),
        ('"paid"', '"name"', 8, '"name"', "already on line 4"),
        ('"boolean"}\n  },', '"boolean"}\n  ,', 3, "{", "never closed"),
        ('"string", "description": "😀"}', '"string"', 4, "{", "never closed"),
        ('["name"]', '["name"', 11, "}", "[ on line 10"),
        ('["name"]\n}', '["name"]\n}}', 11, "}", "closes nothing"),
        ('"number"', '"number" /* net', 6, "/", "never closed"),
        ('"number"', '"number", "nullable": True', 6, "True", "Write true"),
        ('"😀"', r'"😀", "pattern": "\d"', 4, "\\", "twice"),
        ('  "total"', '\xa0"total"', 5, "\xa0", "U+00A0"),
        ('"number"', '"nubmer"', 6, '"type": "nubmer"', 'did you mean "number"?'),
        ('"number"', '"date"', 6, '"type": "date"', '"format": "date"'),
        ('{"type": "boolean"}', '"boolean"', 8, '"paid": "boolean"', '{"type": "boolean"}'),
        ('["name"]', '"name"', 10, '"required": "name"', "list of field names"),
    ],
)
def test_errors_are_told_where_they_are(old, new, line, marked, words, newline):
    text = edited(old, new, newline)
    check = check_source(text)
    (problem,) = check.problems
    assert (check.plan, problem.is_error) == (None, True)
    assert (problem.line, text[slice(*problem.span)]) == (line, marked)
    assert words in problem.message


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('"description"', '"descripton"', 4, 'did you mean "description"?'),
        ('["name"]', '["nmae"]', 10, 'did you mean "name"?'),
        ('"string"', '"string", "format": "e-mail"', 4, 'did you mean "email"?'),
        ('"string"', '["string", "null"], "enum": ["a"]', 4, "Add null"),
        ('"number"', '"number", "minimum": 2, "maximum": 1', 6, "no value can fit"),
        ('"required": ["name"]', '"tax": {"type": "number"}', 10, 'inside "properties"'),
        ('"number"', '"object"', 5, "/total is skipped"),
    ],
)
def test_warnings_leave_the_schema_usable(old, new, line, words):
    check = check_source(edited(old, new))
    (problem,) = check.problems
    assert check.plan is not None
    assert (problem.is_error, problem.line) == (False, line)
    assert words in problem.message


def test_a_misspelt_keyword_is_the_error_where_it_leaves_nothing_to_fill():
    check = check_source(edited('"properties"', '"propertes"').replace('["name"]', "[]"))
    assert check.plan is None
    assert (check.problems[0].line, check.problems[0].is_error) == (3, True)
    assert 'did you mean "properties"?' in check.problems[0].message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "nothing here"),
        ('{"title": "Invoice", "total": 12.5, "items": [{"qty": 1}]}', "example data"),
        ('[{"total": 12.5}]', "example data"),
        ("```json\n{}\n```", "backticks"),
        ("[" * 100_000, "nested"),
        ('{"minimum": ' + "9" * 5000 + "}", "too large"),
        ('{"minimum": 1e999}', "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_other_things_in_a_schemas_place(text, words):
    (problem,) = check_source(text).problems
    assert words in problem.message


def test_a_forms_keywords_are_known():
    own = '"x-deg-form": {"type": "string"}, "x-deg-off": true, "x-deg-locale": "de"'
    assert check_source(edited('"number"', f'"number", {own}')).problems == ()
    (problem,) = check_source(edited('"number"', '"number", "x-deg-constnat": 1')).problems
    assert 'did you mean "x-deg-constant"?' in problem.message
