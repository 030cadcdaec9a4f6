from urllib.parse import unquote

import pytest
from lxml import html

from deg.forms import read_form
from deg.forms.preview import preview_html

from .responses import response_with
from .templates import claim, ledger, order, saved, workbook


def preview_of(data, values=None, **options):
    form = read_form(data, "form")
    response = values and response_with(values, doubtful=[f"/{name}" for name in values])
    page = html.fromstring(preview_html(form.kind, data, form.schema, response, **options))
    return page, {unquote(link.get("href")): link for link in page.iter("a")}


@pytest.mark.parametrize("make", [claim, ledger, order])
def test_every_field_has_a_place_before_it_has_a_value(make):
    fields = read_form(make(), "form").schema["properties"]
    _, places = preview_of(make())
    assert places.keys() == {f"/{name}" for name in fields if fields[name]["type"] != "array"}


@pytest.mark.parametrize(
    ("make", "name", "rows"), [(claim, "city", "damaged_items"), (order, "supplier", "line_items")]
)
def test_doubtful_values_are_shown_as_text_in_their_colours(make, name, rows):
    values = {name: "<img src=a>", rows: [{"description": word} for word in "ABC"]}
    page, places = preview_of(make(), values, colour_of={f"/{name}": "#ff0000"}.get)
    assert (places[f"/{name}"].text, places[f"/{rows}/2/description"].text) == ("<img src=a>", "C")
    assert [at for at, link in places.items() if "#ff0000" in link.get("style")] == [f"/{name}"]
    assert not page.findall(".//img")


def test_a_long_list_shows_its_header_and_its_last_rows():
    blank = saved(workbook(["Name", "Fee"], *([f"N{n}", n] for n in range(500))))
    page, places = preview_of(blank, {"name": "Ann"})
    names = [row[1].text_content() for row in page.iter("tr")]
    assert names == ["A", "Name", *(f"N{n}" for n in range(492, 500)), "Ann"]
    assert places["/name"].text == "Ann"
