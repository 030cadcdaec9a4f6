import pytest

from deg.engine.features.key_value import KeyValues
from deg.engine.features.ranges import range_ends, range_features
from deg.layout.text_layout import TextLayout
from deg.model.query import Query, Role
from deg.parsers.parsed_value import Form

FORM = """Bay No.: 14 north  Checked by: Mr. T. Okoro / sb
Rope gauge ....... 12 mm Colour: blue
Spare:  Depot:  Harwich
Remarks
Frayed at both ends,
to be replaced
Signed:"""


def query(name, description=""):
    return Query(Role.VALUE, Form.STRING, name, description)


@pytest.mark.parametrize(
    ("asked", "values"),
    [
        (query("bay number"), ["14 north"]),
        (query("inspector", "Checked by"), ["Mr. T. Okoro / sb"]),
        (query("rope gauge"), ["12 mm"]),
        (query("spare"), []),
        (query("remarks"), ["Frayed at both ends,", "Frayed at both ends,\nto be replaced"]),
        (query("signed"), []),
    ],
)
def test_an_entry_runs_from_its_label_to_the_next(asked, values):
    layout = TextLayout(FORM)
    (entry,) = KeyValues(layout, [asked, query("remarks")]).of(asked)
    assert [layout[span] for span in entry.values] == values


def test_words_in_a_sentence_are_no_label():
    asked = query("depot")
    assert not KeyValues(TextLayout("Send it to the depot today."), [asked]).of(asked)


@pytest.mark.parametrize(("name", "end"), [("start time", "9:15"), ("closes", "11:00 am")])
def test_a_field_is_offered_its_end_of_a_range(name, end):
    layout = TextLayout("Open 9:15 - 11:00 am, upstairs")
    (span,) = range_ends(layout, query(name), (0, len(layout.text)))
    assert layout[span] == end
    assert range_features(layout, query(name), span)["the range's wanted end"] == 1


def test_a_block_of_short_lines_is_offered_whole():
    layout = TextLayout("Tarn Ltd\n4 Mill Lane,\nLeeds LS1 4AB\n\nDear Sir")
    blocks = [layout[span] for span in layout.blocks(layout.text.index("Leeds"))]
    assert blocks == ["4 Mill Lane,\nLeeds LS1 4AB", "Tarn Ltd\n4 Mill Lane,\nLeeds LS1 4AB"]


@pytest.mark.parametrize(("inside", "is_whole"), [("see over", True), ("312.50", False)])
def test_brackets_are_no_part_of_an_entry_unless_they_make_it_negative(inside, is_whole):
    asked, layout = query("note"), TextLayout(f"Note: ({inside}).")
    features = KeyValues(layout, [asked]).features(asked, (7, 7 + len(inside)))
    assert features["is the whole entry"] == is_whole
