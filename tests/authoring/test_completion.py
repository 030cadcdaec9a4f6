import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.authoring.completion import complete
from deg.authoring.glossary import KEYWORDS
from deg.schema.keywords import KNOWN


def offered(text):
    return [each.word for each in complete(text.replace("|", ""), text.index("|")).suggestions]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"prop|', ["properties", "additionalProperties"]),
        ('{"properties": {"a": {"min|, "type": "array"}}}', ["minItems"]),
        ('{"properties": {"a": {"type": "string", "form|}}}', ["format"]),
        ('{"items": {"anyOf": [{"type": "n|', ["number", "null"]),
        ('{"type": ["number", "n|"]}', ["null"]),
        ('{"format": "dat|"}', ["date", "date-time"]),
        ('{"required": ["a", "|], "properties": {"a": {}, "b": {}}}', ["b"]),
        ('{"items": {"$ref": "|"}, "$defs": {"Row": {}}}', ["#/$defs/Row"]),
        ('{"properties": {"type": {"desc|', ["description"]),
        ('{"properties": {"ty|', []),
        ('{"description": "ty|', []),
        ('{"default": {"ty|', []),
        ('{"type"|', []),
        ('{ // "ty|', []),
    ],
)
def test_only_what_fits_the_place_is_offered(text, words):
    assert offered(text) == words


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ('{"desc|}', '{"description": "|"}'),
        ("{desc|}", '{"description": "|"}'),
        ('{"desc|rition": "x"}', '{"description"|: "x"}'),
        ('{"type": "str|", "title": "x"}', '{"type": "string"|, "title": "x"}'),
        ('{"desc| "title": "x"}', '{"description": "|", "title": "x"}'),
    ],
)
def test_a_suggestion_replaces_the_word_in_hand(text, result):
    plain = text.replace("|", "")
    (start, end), [first, *_] = complete(plain, text.index("|"))
    new = f"{first.text[: first.caret]}|{first.text[first.caret :]}"
    assert plain[:start] + new + plain[end:] == result


@given(st.lists(st.sampled_from([*'{}[]:,"\\\n#', '"type"', '"items"', "a"])), st.data())
def test_any_text_can_be_completed_anywhere(pieces, data):
    text = "".join(pieces)
    caret = data.draw(st.integers(0, len(text)))
    start, end = complete(text, caret).span
    assert 0 <= start <= caret <= end <= len(text)


def test_the_compiler_knows_every_keyword_that_is_offered():
    assert KEYWORDS.keys() <= KNOWN
