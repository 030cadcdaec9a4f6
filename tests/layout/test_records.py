import pytest
from hypothesis import given
from hypothesis import strategies as st

from deg.layout.records import Records
from deg.layout.text_layout import TextLayout

WAYS = {
    "blocks": "Crop: Red kale\nBed: north\n\nCrop: Leeks, early\nBed: south",
    "no gap": "Crop: Red kale\nBed: north\nCrop: Leeks, early\nBed: south",
    "tabs": "Crop\tRed kale\nBed\tnorth\n\nCrop\tLeeks, early\nBed\tsouth",
    "yaml": "- Crop: Red kale\n  Bed: north\n- Crop: Leeks, early\n  Bed: south",
    "bullets": "1. Crop: Red kale; Bed: north\n2. Crop: Leeks, early; Bed: south",
    "json": '[{"Crop":"Red kale","Bed":"north"},{"Crop": "Leeks, early", "Bed": "south"}]',
    "log": 'Crop="Red kale" Bed=north\nCrop="Leeks, early" Bed=south',
    "xml": "<a><Crop>Red kale</Crop><Bed>north</Bed></a>\n"
    "<a><Crop>Leeks, early</Crop><Bed>south</Bed></a>",
    "two columns": "Crop           Bed\nRed kale       north\nLeeks, early   south",
}


def series_at(text, words):
    layout = TextLayout(text)
    records = Records(layout)
    longest = max((records.series[each] for each in records.at(text.index(words))), key=len)
    return [{layout[pair.label]: layout[pair.value] for pair in each.pairs} for each in longest]


@pytest.mark.parametrize("text", WAYS.values(), ids=WAYS)
def test_records_are_the_same_however_they_are_written(text):
    assert series_at(text, "south") == [
        {"Crop": "Red kale", "Bed": "north"},
        {"Crop": "Leeks, early", "Bed": "south"},
    ]


def test_a_label_above_the_records_does_not_shift_them():
    text = "Date: 1 May\n\nWho: Ada\nDate: 2 May\n\nWho: Bo\nDate: 3 May\nNote: late"
    assert series_at(text, "Ada")[-2:] == [
        {"Who": "Ada", "Date": "2 May"},
        {"Who": "Bo", "Date": "3 May", "Note": "late"},
    ]


@given(st.text('ab1 :="{}<>/,-\t\n', max_size=60))
def test_every_pair_lies_in_its_record(text):
    for record in Records(TextLayout(text)).series:
        for pair in record.pairs:
            assert record.span[0] <= pair.value[0] <= pair.value[1] <= record.span[1] <= len(text)
