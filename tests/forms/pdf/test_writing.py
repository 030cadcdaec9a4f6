import io

import pytest
from pypdf import PdfReader
from pypdf.constants import UserAccessPermissions
from pypdf.generic import BooleanObject, StreamObject

from deg.forms import LINK, OFF, FormError, read_form, write_form
from deg.forms.pdf import fonts
from deg.forms.pdf.bidi import in_visual_order, levels_of
from deg.forms.pdf.objects import put, text
from deg.forms.pdf.system_fonts import fonts_for

from ..office.responses import response_with
from .building import COMB, COMBO, MULTILINE, READ_ONLY, FormBuilder, fill, has_new_ink, stored


@pytest.fixture
def form():
    return FormBuilder()


def printed(filled):
    return PdfReader(io.BytesIO(filled.data)).pages[0].extract_text()


def all_streams(data):
    reader = PdfReader(io.BytesIO(data))
    found = (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))
    return data + b"".join(each.get_data() for each in found if isinstance(each, StreamObject))


@pytest.mark.parametrize("flatten", [False, True])
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_value_shows_inside_its_box(form, flatten, rotation):
    form.text("a", 200, 40, tip="Full name")
    put(form.page, {"/Rotate": rotation, "/CropBox": [20, 30, 600, 780]})
    data = form.data()
    filled = fill(data, {"full_name": r"Zoë (Ida) \ Berg"}, flatten=flatten)
    assert has_new_ink(data, filled, "/full_name")
    assert stored(filled) == ({} if flatten else {"a": r"Zoë (Ida) \ Berg"})
    assert (r"Zoë (Ida) \ Berg" in printed(filled)) == flatten


def test_choices_are_stored_in_the_forms_own_terms(form):
    form.radio("r", 100, 40, ["Yes", "No"], tip="Insured?")
    form.labelled("z", 80, "Zone", FT="/Ch", Ff=COMBO, Opt=[[text("N"), text("North")]])
    for at, extra in enumerate(["Rack", "Bar", "Box"]):
        form.tick(f"e{at}", 100, 160 + 14 * at, tip=f"Extras: {extra}")
    form.tick("k", 100, 260, "Receipt", "/On")
    data = form.data()
    values = {"insured": False, "zone": "North", "extras": ["Rack", "Box"], "receipt": True}
    assert stored(fill(data, values)) == {
        "r": "/1",
        "z": "N",
        "e0": "/Yes",
        "e2": "/Yes",
        "k": "/On",
    }
    assert has_new_ink(data, fill(data, {"insured": True}, flatten=True), "/insured")
    assert "not one of the form's choices" in fill(data, {"zone": "East"}).misfits[0].reason


def test_a_number_is_divided_among_its_boxes(form):
    form.print(100, 40, "Tax number")
    for name, x, cells in (("a", 200, 3), ("b", 255, 2), ("c", 295, 4)):
        form.text(name, x, 40, 14 * cells, MaxLen=cells, Ff=COMB)
    data = form.data()
    for number in ("123-45-6789", "123456789"):
        assert stored(fill(data, {"tax_number": number})) == {"a": "123", "b": "45", "c": "6789"}
    for other in ("12-3456789", "12345678"):
        filled = fill(data, {"tax_number": other})
        assert (stored(filled), len(filled.misfits)) == ({}, 1)


def test_a_date_and_a_time_are_divided_among_their_boxes(form):
    form.print(120, 40, "Date of loss")
    for at, unit in enumerate(["Day", "Month", "Year"]):
        form.text(f"d{at}", 200 + 45 * at, 40, 35)
        form.print(205 + 45 * at, 53, unit, size=7)
    form.labelled("t", 120, "Time of loss", width=60)
    form.radio("half", 270, 122, ["a.m.", "p.m."])
    filled = fill(form.data(), {"date_of_loss": "2026-03-04", "time_of_loss": "14:05:00Z"})
    assert stored(filled) == {"d0": "04", "d1": "03", "d2": "2026", "t": "02:05", "half": "/1"}


def test_a_formatted_number_is_stored_bare_and_shown_formatted(form):
    form.labelled("a", 40, "Fee", script='AFNumber_Format(2, 2, 0, 0, " \\u20ac", false);')
    form.labelled("b", 80, "Rate", script="AFPercent_Format(1, 0);")
    data, values = form.data(), {"fee": 1250.5, "rate": 7.5}
    assert stored(fill(data, values)) == {"a": "1250.5", "b": "0.075"}
    shown = printed(fill(data, values, flatten=True))
    assert "1.250,50 €" in shown
    assert "7.5%" in shown


def test_rows_are_filled_until_the_form_has_no_more(form):
    for column, header in enumerate(["Item", "Quantity"]):
        form.print(100 + 120 * column, 40, header)
        for row in range(2):
            form.text(f"f{row}_{column}", 100 + 120 * column, 56 + 16 * row, 118)
    rows = [{"item": item, "quantity": 2} for item in ("Oak", "Ash", "Elm")]
    filled = fill(form.data(), {"rows": rows})
    assert stored(filled) == {"f0_0": "Oak", "f0_1": "2", "f1_0": "Ash", "f1_1": "2"}
    assert str(filled.misfits[0]) == "Rows, row 3: Item (“Elm”): The form has no more rows."


def test_a_total_is_worked_out_only_from_all_its_values(form):
    def calculated(name, y, script):
        actions = {"/C": {"/S": "/JavaScript", "/JS": text(script)}}
        form.labelled(name, y, name, Ff=READ_ONLY, V=text("0"), AA=actions)

    form.labelled("part.a", 40, "Fee amount")
    form.labelled("part.b", 80, "Tax amount")
    calculated("Square", 120, 'AFSimple_Calculate("PRD", new Array ("Total", "part.a"));')
    calculated("Total", 160, 'AFSimple_Calculate("SUM", "part");')
    calculated("Custom", 200, "event.value = 1;")
    data, values = form.data(), {"fee_amount": 0.1, "tax_amount": 0.2}
    filled = fill(data, values)
    assert stored(filled) == {"part.a": "0.1", "part.b": "0.2", "Total": "0.3", "Square": "0.03"}
    assert [each.label for each in filled.left_blank] == ["Custom"]
    response = response_with(values, doubtful=["/tax_amount"])
    filled = write_form(data, read_form(data, "form.pdf").schema, [response])
    assert stored(filled) == {"part.a": "0.1"}
    assert {"Total", "Square"} < {each.label for each in filled.left_blank}


def test_a_long_text_wraps_and_goes_on_to_the_next_line(form):
    form.labelled("a", 40, "Reason", width=120)
    form.text("b", 200, 56, 120)
    form.labelled("c", 200, "Remarks", width=120, height=50, Ff=MULTILINE)
    data, words = form.data(), "the roof was damaged in the storm last week"
    lines = stored(fill(data, {"reason": words}))
    assert f"{lines['a']} {lines['b']}" == words
    assert has_new_ink(data, fill(data, {"remarks": f"{words}\n{words}"}), "/remarks")


@pytest.mark.parametrize(
    ("entries", "value", "reason"),
    [
        ({"MaxLen": 5}, "Ida Berg", "It has 8 characters, and the form takes 5."),
        ({"MaxLen": 4}, "12.50", "It has 5 characters, and the form takes 4."),
        (
            {"width": 30},
            "Ida Maria van den Berg",
            "It is too long for its box, even in small type.",
        ),
        ({"Ff": MULTILINE}, "word " * 9999, "It is too long for its box, even in small type."),
    ],
    ids=["limit", "decimal", "width", "lines"],
)
def test_what_does_not_fit_is_reported_and_not_cut(form, entries, value, reason):
    form.labelled("a", 40, "Code", **entries)
    filled = fill(form.data(), {"code": value})
    assert stored(filled) == {}
    assert [(each.pointer, each.text, each.reason) for each in filled.misfits] == [
        ("/code", value, reason)
    ]


def test_an_identifier_sheds_its_separators_and_a_printed_prefix(form):
    form.labelled("a", 40, "File number", MaxLen=6, Ff=COMB)
    form.print(186, 40, "K-")
    assert stored(fill(form.data(), {"file_number": "K123-456"})) == {"a": "123456"}


def test_a_blank_after_a_box_is_written_only_with_that_box(form):
    form.print(40, 20, "Pet (tick one):")
    form.tick("a", 40, 40, "Cat")
    form.tick("b", 40, 56, "Other:")
    form.text("c", 90, 54)
    data = form.data()
    assert stored(fill(data, {"pet": "Other", "other": "Newt"})) == {"b": "/Yes", "c": "Newt"}
    filled = fill(data, {"pet": "Cat", "other": "Cat"})
    assert (stored(filled), len(filled.left_blank)) == ({"a": "/Yes"}, 1)


@pytest.mark.skipif(not fonts_for(frozenset("И")), reason="no Cyrillic font is installed")
def test_other_scripts_are_drawn_in_an_embedded_subset(form):
    form.labelled("a", 40, "Name")
    data = form.data()
    filled = fill(data, {"name": "Иван Łoś"}, flatten=True)
    assert has_new_ink(data, filled, "/name")
    assert "ИванŁoś" in printed(filled).replace(" ", "")
    assert len(filled.data) < len(data) + 50_000


def test_a_missing_font_is_reported(form, monkeypatch):
    monkeypatch.setattr(fonts, "fonts_for", lambda chars: ())
    form.labelled("a", 40, "Name")
    filled = fill(form.data(), {"name": "Ida 山田"})
    assert stored(filled) == {}
    assert "No font on this computer has “山田”" in filled.misfits[0].reason


@pytest.mark.parametrize(
    ("line", "shown"),
    [("אב 12.5 גד", "דג 12.5 בא"), ("a אב 12 b", "a 12 בא b"), ("אב ab cd", "ab cd בא")],
)
def test_right_to_left_text_is_put_in_visual_order(line, shown):
    assert "".join(in_visual_order(list(zip(levels_of(line), line, strict=True)))) == shown


def test_old_values_and_xfa_leave_the_file(form):
    old = {"/N": form.stream(b"BT (Old Client) Tj ET", BBox=[0, 0, 150, 14])}
    form.labelled("a", 40, "Name", V=text("Old Client"), AP=old)
    form.labelled("b", 80, "Office", V=text("Leeds"))
    form.form |= {
        "/XFA": form.stream(b"<xdp>Old Client</xdp>"),
        "/NeedAppearances": BooleanObject(True),
    }
    data = form.data()
    schema = read_form(data, "form.pdf").schema
    schema["properties"]["office"][OFF] = True
    filled = fill(data, {}, schema)
    assert stored(filled) == {"b": "Leeds"}
    assert b"Old" not in all_streams(filled.data)
    assert b"/XFA" not in filled.data
    assert "Leeds" in printed(fill(data, {}, schema, flatten=True))


def test_the_authors_restrictions_are_kept(form):
    form.labelled("a", 40, "Name")
    allowed = UserAccessPermissions.FILL_FORM_FIELDS
    data = form.data(user_password="", owner_password="x", permissions_flag=allowed)
    filled = fill(data, {"name": "Ida"})
    assert stored(filled) == {"a": "Ida"}
    assert PdfReader(io.BytesIO(filled.data)).user_access_permissions == allowed


def test_a_faulty_link_is_named(form):
    form.labelled("a", 40, "Name")
    data = form.data()
    filled = fill(data, {"x": "Ida"}, {"properties": {"x": {LINK: {"field": "gone"}}}})
    assert filled.misfits[0].reason == "The form has no field “gone”."
    with pytest.raises(FormError, match="of “x” is no place in this PDF"):
        fill(data, {"x": "Ida"}, {"properties": {"x": {LINK: {"box": [2, 0, 0, 1, 1]}}}})
