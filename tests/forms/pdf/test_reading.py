import pytest
from pypdf.constants import UserAccessPermissions
from pypdf.generic import BooleanObject

from deg.forms import FORMAT, OFF, FormError, is_blank_form, read_form
from deg.forms.pdf.objects import put, text
from deg.schema import compile_schema

from ..office.responses import types_in
from .building import BUTTON, COMBO, READ_ONLY, FormBuilder, fields_of, fill


@pytest.fixture
def form():
    return FormBuilder()


def test_names_come_from_tool_tips_then_printed_labels_then_field_names(form):
    form.labelled("f1", 40, "No.", tip="Part 1. Enter the policy number.")
    form.labelled("f2", 80, "2. Insurer:")
    form.print(40, 130, "Place of loss")
    form.text("f3", 40, 143)
    form.text("f4", 300, 200)
    form.print(300, 214, "Witness", size=7)
    form.text("BrokerCode", 40, 400)
    data = form.data()
    assert [*fields_of(data)] == [
        "policy_number",
        "insurer",
        "place_of_loss",
        "witness",
        "broker_code",
    ]
    assert not compile_schema(read_form(data, "form.pdf").schema).warnings


def test_a_field_without_any_label_is_switched_off(form):
    form.text("f1_07[0]", 40, 40)
    read = read_form(form.data(), "form.pdf")
    assert read.schema["properties"]["field"][OFF] is True
    assert "No label was found for 1 field." in read.notes[0]


def test_a_static_xfa_form_lends_its_tool_tips(form):
    form.text("form[0].#subform[0].f1[0]", 40, 40)
    form.form["/XFA"] = form.stream(
        b'<xdp><template xmlns="http://www.xfa.org/schema/xfa-template/3.3/"><subform name="form">'
        b'<subform><field name="f1"><assist><speak>2. Vessel name.</speak></assist></field>'
        b"</subform></subform></template></xdp>"
    )
    assert [*fields_of(form.data())] == ["vessel_name"]


def test_sections_tell_namesakes_apart_and_address_parts_are_gathered(form):
    for top, heading in ((40, "Information about the applicant"), (200, "Part 2. Employer")):
        form.print(40, top, heading, size=13)
        for at, label in enumerate(["Name", "Street address", "City or town", "Postcode"], 1):
            form.labelled(f"f{top}_{at}", top + 24 * at, label)
    address = dict.fromkeys(["street", "city", "postal_code"], "string")
    assert types_in(form.data()) == {
        "applicant_name": "string",
        "applicant_home_address": address,
        "employer_name": "string",
        "employer_address": address,
    }


def test_ticks_become_choices_lists_and_flags(form):
    form.print(40, 38, "Fuel:")
    form.radio("r1", 100, 40, ["Petrol", "Diesel"])
    form.radio("r2", 100, 80, ["Yes", "No"], tip="Is it insured?")
    form.print(40, 118, "Colour")
    for at, colour in enumerate(["Red", "Blue"]):
        form.tick(f"c[{at}]", 100 + 80 * at, 120, colour, f"/{at + 1}")
    for at, extra in enumerate(["Roof rack", "Tow bar"]):
        form.tick(f"e{at}", 100, 160 + 14 * at, tip=f"4. Extras (check all that apply): {extra}")
    form.tick("k", 100, 260, "Send a receipt")
    assert types_in(form.data()) == {
        "fuel": ["Petrol", "Diesel"],
        "it_insured": "boolean",
        "colour": ["Red", "Blue"],
        "extras": [["Roof rack", "Tow bar"]],
        "send_receipt": "boolean",
    }


def test_lists_limits_and_formats_carry_over(form):
    options = [text("Select one"), [text("N"), text("North")], [text("S"), text("South")]]
    form.labelled("a", 40, "Zone", FT="/Ch", Ff=COMBO, Opt=options)
    form.labelled("b", 80, "Reference", MaxLen=8)
    form.labelled("c", 120, "Issued", script='AFDate_FormatEx("dd-mmm-yyyy");')
    form.labelled("d", 160, "Expiry date")
    form.labelled("e", 200, "Fee", script='AFNumber_Format(2, 0, 0, 0, "$", true);')
    fields = fields_of(form.data())
    assert fields["zone"]["enum"] == ["North", "South"]
    assert fields["reference"]["maxLength"] == 8
    formats = [fields[name][FORMAT] for name in ("issued", "expiry_date", "fee")]
    assert formats == ["dd-MMM-yyyy", "dd-MMM-yyyy", "$#,##0.00"]


def test_what_is_not_for_filling_is_left_alone(form):
    form.labelled("a", 40, "Name")
    form.labelled("b", 80, "Approved", FT="/Sig")
    form.labelled("c", 120, "Applicant's signature")
    form.text("t", 450, 120, 80, tip="Date")
    form.labelled("d", 160, "Total", Ff=READ_ONLY)
    form.labelled("PaperFormsBarcode1", 200, "Scan")
    form.labelled("e", 240, "Reset", FT="/Btn", Ff=BUTTON)
    form.labelled("f", 280, "Secret", F=2)
    read = read_form(form.data(), "form.pdf")
    assert [*read.schema["properties"]] == ["name", "date_signed"]
    assert read.notes == ("Left alone: 2 signatures, 1 read-only field, 1 barcode.",)


def test_a_table_with_row_titles_is_no_array(form):
    for column, year in enumerate(["This year", "Last year"]):
        form.print(200 + 100 * column, 40, year)
        for row in range(2):
            form.text(f"f{row}_{column}", 200 + 100 * column, 56 + 16 * row, 95)
    form.print(120, 56, "Sales")
    form.print(120, 72, "Wages")
    assert [*fields_of(form.data())] == [
        "sales_this_year",
        "sales_last_year",
        "wages_this_year",
        "wages_last_year",
    ]


def test_only_a_form_that_is_not_filled_in_is_blank(form):
    form.labelled("a", 40, "Name")
    data = form.data()
    assert is_blank_form(data, "form.pdf")
    assert not is_blank_form(fill(data, {"name": "Ida"}).data, "form.pdf")
    assert not is_blank_form(b"Name: ______", "form.txt")


def signed(form):
    form.text("s", 40, 90, FT="/Sig", V={"/Type": "/Sig"})
    return form.data()


def dynamic(form):
    put(form.writer.root_object, {"/NeedsRendering": BooleanObject(True)})
    return form.data()


def restricted(form):
    return form.data(
        user_password="", owner_password="x", permissions_flag=UserAccessPermissions.PRINT
    )


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (signed, "is signed"),
        (dynamic, "dynamic XFA"),
        (restricted, "locked by its author"),
        (lambda form: form.data(user_password="x"), "locked with a password"),
        (lambda form: form.data()[:200], "damaged"),
        (lambda form: b"Dear Sir", "is not a PDF"),
    ],
)
def test_a_form_that_cannot_be_filled_is_refused(form, make, message):
    form.labelled("a", 40, "Name")
    data = make(form)
    with pytest.raises(FormError, match=rf"form\.pdf .*{message}"):
        read_form(data, "form.pdf")
    with pytest.raises(FormError, match=message):
        fill(data, {}, {"properties": {}})
