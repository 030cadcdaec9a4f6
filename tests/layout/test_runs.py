import pytest

from deg.layout.runs import Runs, Way
from deg.layout.text_layout import TextLayout


def members(text, word, way):
    layout = TextLayout(text)
    found = [run for run in Runs(layout).at(text.index(word)) if run.way is way]
    return [layout[span] for run in found for span in run.members]


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Sizes: S, M, and XL.", "XL", ["S", "M", "XL"]),
        ("Doors: 1; 2; 7", "7", ["1", "2", "7"]),
        ("- Fees: 1,200 or 3,400", "3,", ["1,200", "3,400"]),
        ("Here: Ida (chair, host), Bo · Cy", "Bo", ["Ida", "Bo", "Cy"]),
        ("Two crops (oats, rye) failed, sadly", "rye", ["oats", "rye"]),
        ('{"tags": ["red", "new"]}', "new", ["red", "new"]),
        ("Oak | Ash | Elm", "Ash", ["Oak", "Ash", "Elm"]),
        ("Crew: Ida, Bo     Boat: Tern, blue", "Bo ", ["Ida", "Bo"]),
        ("Name\tTrades\tAge\nIda\tjoiner; mason\t40", "mason", ["joiner", "mason"]),
        ("Nothing is listed here.", "listed", []),
        ("Sizes: S, M", "Sizes", []),
    ],
)
def test_a_series_is_cut_at_its_joints(text, word, expected):
    assert members(text, word, Way.SERIES) == expected


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Bring:\n- rope\n- tarp\nLeave:\n- dog", "tarp", ["rope", "tarp"]),
        ("9. Rope, if\n   it is dry\n\n10. Tarp", "Tarp", ["Rope, if", "Tarp"]),
        ("* a\n  - inner\n* b", "b", ["a", "b"]),
        ("Crops:\r\noats\r\nrye\r\n\r\nThanks", "rye", ["oats", "rye"]),
        ("Name\tTrade\tAge\nIda\tjoiner\t40\nBo\tmason\t31", "mason", ["joiner", "mason"]),
        ("Name: Ida\nTrade: joiner", "joiner", []),
    ],
)
def test_a_stack_is_the_lines_or_cells_that_are_marked_alike(text, word, expected):
    assert members(text, word, Way.STACK) == expected


@pytest.mark.parametrize("text", ["", " ", "\n\n", ",,,", "( , )", "- \n- "])
def test_no_text_is_too_bare(text):
    runs = Runs(TextLayout(text))
    found = [run for offset in range(len(text) + 1) for run in runs.at(offset)]
    assert all(start < end for run in found for start, end in run.members)
