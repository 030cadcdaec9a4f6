import io
from pathlib import Path

import docx
import pytest

from deg.documents import read_document
from deg.forms import CONSTANT, OFF, FormError, is_blank_form, read_form, write_form

from .responses import filled, response_with, types_in
from .templates import (
    BOX,
    claim,
    control,
    date_picker,
    document,
    drop_down,
    field,
    list_field,
    paragraph,
    parts_of,
    row,
    run,
    table,
    text_box,
    text_field,
    with_replaced,
    zipped,
)

CLAIMS = {
    "python-docx": claim(),
    "LibreOffice": Path(__file__).with_name("libreoffice-claim.docx").read_bytes(),
}
VALUES = {
    **{"claimant_name": "Marta Quill", "policy_number": "P-77", "date_of_loss": "2026-03-04"},
    **{"cause": "Theft", "police_told": False, "city": "Dayton", "cover": "Full"},
    **{"photos_enclosed": True, "adjuster_name": "Neil Frost", "phone": "555-0142"},
    **{"email": "m@example.com", "street_address": "48 Alder Lane", "postcode": "45402"},
    "damaged_items": [{"description": name, "quantity": 2, "price": 5.5} for name in "ABC"],
    "total": 33,
}
UNDERLINED = '<w:u w:val="single"/>'


def text_in(data):
    return " ".join(read_document(data, name="filled.docx").text.split())


def body_of(data):
    return parts_of(data)["word/document.xml"].decode()


@pytest.mark.parametrize("saver", CLAIMS)
def test_every_kind_of_blank_is_a_field_with_a_plain_name(saver):
    assert types_in(CLAIMS[saver]) == {
        **dict.fromkeys(VALUES, "string"),
        **{"date_of_loss": "date", "email": "email", "total": "number"},
        **{"cause": ["Fire", "Theft", "Water"], "cover": ["Basic", "Full"]},
        **{"police_told": "boolean", "photos_enclosed": "boolean"},
        "damaged_items": [{"description": "string", "quantity": "number", "price": "number"}],
    }


@pytest.mark.parametrize("flatten", [False, True])
@pytest.mark.parametrize("saver", CLAIMS)
def test_every_value_reads_back_in_its_place(saver, flatten):
    result = filled(CLAIMS[saver], VALUES, flatten=flatten)
    text = text_in(result.data)
    for expected in (
        *("Claim of Marta Quill", "Dear Marta Quill, please", "no.: P-77", "loss: 4 March 2026"),
        *(
            "Cause: Theft",
            "☐ Yes ☒ No",
            "City: Dayton",
            "Cover: Full",
            "☒ Photos",
            "is Neil Frost.",
        ),
        *("Phone: 555-0142", "Email: m@example.com", "Signature: _____"),
    ):
        assert expected in text
    _, items = docx.Document(io.BytesIO(result.data)).tables
    assert [[cell.text for cell in each.cells] for each in items.rows[2:]] == [
        ["2", "B", "2", "5.5"],
        ["3", "C", "2", "5.5"],
        ["", "", "Total", "33"],
    ]
    assert (result.misfits, result.suffix) == ((), ".docx")
    assert ("<w:sdt>" in body_of(result.data)) == ("ffData" in body_of(result.data)) != flatten


def test_styles_and_the_look_of_a_placeholder_are_kept():
    blank = CLAIMS["python-docx"]
    result = filled(blank, VALUES).data
    assert parts_of(result).keys() == parts_of(blank).keys()
    assert parts_of(result)["word/styles.xml"] == parts_of(blank)["word/styles.xml"]
    runs = docx.Document(io.BytesIO(result)).paragraphs[1].runs
    assert [each.text for each in runs if each.bold] == ["Marta Quill"]
    assert "808080" not in body_of(result)


def test_nothing_doubtful_is_written_or_seems_to_be_chosen():
    doubtful = [f"/{name}" for name in VALUES]
    result = filled(claim(), VALUES | {"damaged_items": []}, doubtful=doubtful)
    text = text_in(result.data)
    assert len(result.left_blank) == len(VALUES) - 1
    assert not any(word in text for word in ("Marta", "{{", "«", "☒", "Basic", "Full", "Theft"))


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ([paragraph("Name:"), paragraph("Date of birth: ")], "name date_of_birth"),
        ([paragraph("Name:\t\tCity:\t")], "name city"),
        (
            [paragraph("Name ", run("\t", UNDERLINED), " City ", run("     ", UNDERLINED))],
            "name city",
        ),
        ([paragraph("Name ..........."), paragraph("Born: __/__/____")], "name born"),
        ([paragraph("Contact details:"), paragraph("Name: ____")], "name"),
        ([paragraph("We agree:"), paragraph("Rent is due."), paragraph("Rent: $____")], "rent"),
        ([paragraph("Reason:"), paragraph("_" * 40), paragraph("_" * 40)], "reason"),
        ([paragraph("_________\t_________"), paragraph("First name\tTown")], "first_name town"),
        ([paragraph("I, _____, let to _____ (the “Tenant”).")], "name tenant"),
        ([paragraph("To [Insert client name] [sic]")], "client_name"),
        (
            [paragraph(control(title="ClientName")), paragraph("{{ ID }} {{名前}}")],
            "client_name id 名前",
        ),
        ([paragraph(control('<w:tag w:val="due_date"/><w:text/>'))], "due_date"),
        ([paragraph(field('FILLIN "Project title"', "x"), field("PAGE", "1"))], "project_title"),
        (
            [table(row("Name", "", "City", ""), row("Phone:", "", "Fax:", ""))],
            "name city phone fax",
        ),
        (
            [table(row("Name", "City"), row("", ""), row("Job", "Team"), row("", ""))],
            "name city job team",
        ),
        ([table(row("Name:", "City:"))], "name city"),
        ([table(row("Field", "Value"), row("Name", ""), row("City", ""))], "name city"),
        ([table(row("", "Home", "Work"), row("Town", "", ""))], "town_home town_work"),
        ([table(row("Question", "Yes", "No"), row("Smoker", BOX, BOX))], "smoker"),
        ([table(row(BOX, "Passport"), row(BOX, "Visa"))], "passport visa"),
        ([paragraph("Payment: ☐ Cash ☐ Card   Delivery: ☐ Post ☐ Courier")], "payment delivery"),
        ([paragraph("Pets (tick all that apply): ☐ Cat ☐ Dog")], "cat dog"),
        ([paragraph("Tenure (tick one):"), paragraph("☐ Owner"), paragraph("☐ Tenant")], "tenure"),
        ([paragraph("{{client.name}} {{firm.name|upper}}")], "client_name firm_name"),
        (
            [paragraph("Start: ", control(title="Name"), " End: ", control(title="Name"))],
            "start end",
        ),
        (
            [table(row("Who", "From"), row("{{client.name}}", "{{client.town}}"))],
            "client_name client_town",
        ),
        ([paragraph(control(title="Firm")), paragraph(control(title="Firm"))], "firm firm_2"),
        ([paragraph("Insured? Yes ☐ No ☐")], "insured"),
        (
            [
                *(paragraph("Landlord", style="Heading2"), paragraph("Name: ____")),
                *(paragraph("Tenant details", style="Heading2"), paragraph("Name: ____")),
            ],
            "landlord_name tenant_name",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_blanks_are_named_by_their_labels_and_each_takes_its_value(blocks, expected):
    blank = document(*blocks)
    types = types_in(blank)
    assert " ".join(types) == expected
    values = {
        name: True if kind == "boolean" else kind[1] if isinstance(kind, list) else f"value{n}"
        for n, (name, kind) in enumerate(types.items())
    }
    text = text_in(filled(blank, values).data)
    texts = [value for value in values.values() if str(value).startswith("value")]
    assert [text.count(value) for value in texts] == [1] * len(texts)
    assert text.count("☒") == len(values) - len(texts)


def test_an_empty_column_of_row_numbers_is_counted():
    blank = document(table(row("#", "Item"), row("", "")))
    result = filled(blank, {"line_items": [{"item": "Nail"}, {"item": "Glue"}]}).data
    assert text_in(result) == "# Item 1 Nail 2 Glue"


def test_both_copies_of_a_text_box_are_filled():
    blank = document(paragraph(text_box(paragraph("Reference: _____"), paragraph("{{town}}"))))
    assert list(types_in(blank)) == ["reference", "town"]
    body = body_of(filled(blank, {"reference": "R-1", "town": "Leeds"}).data)
    assert (body.count("R-1"), body.count("Leeds")) == (2, 2)


def section_of(item):
    inner = f"<w:sdt><w:sdtPr><w15:repeatingSectionItem/></w:sdtPr><w:sdtContent>{item}"
    outer = '<w:sdt><w:sdtPr><w:alias w:val="Guests"/><w15:repeatingSection/></w:sdtPr>'
    return f"{outer}<w:sdtContent>{inner}</w:sdtContent></w:sdt></w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    "block",
    [
        table(row("Name", "Town"), section_of(row(control(), control()))),
        section_of(paragraph("Name: ", control()) + paragraph("Town: ", control())),
        table(row("Who", "From"), row("{{guests.name}}", "{{guests.town}}")),
        paragraph("Guests:") + table(row("Name", "Town"), row("", ""), row("", "")),
    ],
    ids=["section of rows", "section of paragraphs", "placeholders", "empty rows"],
)
def test_a_list_gets_as_many_rows_as_it_needs(block):
    blank = document(block)
    assert types_in(blank) == {"guests": [{"name": "string", "town": "string"}]}
    guests = [{"name": f"N{n}", "town": f"T{n}"} for n in range(4)]
    result = filled(blank, {"guests": guests}).data
    words = [word for word in text_in(result).split() if word[-1].isdigit()]
    assert words == [value for guest in guests for value in guest.values()]
    assert body_of(result).count('w:id w:val="7"') <= 2
    assert "{{" not in text_in(filled(blank, {"guests": []}).data)


@pytest.mark.parametrize(
    "text", ['{ INCLUDETEXT "a.txt" }', "</w:t>&amp;<w:fldChar/>", "{{town}} ____ ☐", "Стул 椅子"]
)
def test_text_stays_text(text):
    blank = document(paragraph("{{name}} in {{town}}", field("MERGEFIELD name", "«name»")))
    result = filled(blank, {"name": text, "town": "a\x00b\ud800"}).data
    assert docx.Document(io.BytesIO(result)).paragraphs[0].text == f"{text} in a b {text}"
    assert "<w:fldChar" not in body_of(result)


def test_dates_and_numbers_follow_the_templates_formats():
    blank = document(
        paragraph("Datum: ", date_picker("dddd, d. MMMM yyyy", "de-DE")),
        paragraph(
            field(r'MERGEFIELD Due \@ "MM/dd/yy"'), field(r'MERGEFIELD Due \@ "d MMM" \b " "')
        ),
        paragraph(
            field(r'MERGEFIELD Fee \# "$#,##0.00"'), field(r'MERGEFIELD Town \b ", " \* Upper')
        ),
    )
    values = {"datum": "2026-03-04", "due": "2026-03-04", "fee": 1234.5, "town": "Leeds"}
    result = filled(blank, values).data
    assert text_in(result) == "Datum: Mittwoch, 4. März 2026 03/04/26 4 Mar $1,234.50, LEEDS"
    assert 'w:fullDate="2026-03-04T00:00:00Z"' in body_of(result)


def test_what_does_not_fit_is_reported_and_never_cut():
    blank = document(
        paragraph("Code: ", text_field('<w:maxLength w:val="3"/>')),
        paragraph("Size: ", list_field("S", "M")),
        paragraph("Colour: ", drop_down("Red", "Blue")),
    )
    result = filled(blank, {"code": "ABCD", "size": "XL", "colour": "Green"})
    assert [remark.text for remark in result.misfits] == ["ABCD", "XL", "Green"]
    assert text_in(result.data) == "Code: Size: Colour:"


def test_bound_controls_share_a_value_that_word_will_not_replace():
    bound = control('<w:dataBinding w:xpath="/a/client" w:storeItemID="{1}"/><w:text/>')
    blank = document(paragraph("Client: ", bound), paragraph("For: ", bound))
    result = filled(blank, {"client": "Acme"}).data
    assert text_in(result) == "Client: Acme For: Acme"
    assert "dataBinding" not in body_of(result)


def test_a_control_in_a_sentence_repeats_the_one_with_its_title():
    client = control(title="Client name")
    blank = document(paragraph("Client: ", client), paragraph("We thank ", client, " for it."))
    text = text_in(filled(blank, {"client_name": "Acme"}).data)
    assert text == "Client: Acme We thank Acme for it."


def test_a_templates_own_text_is_kept_and_its_last_use_is_not():
    ours, empty = paragraph("Firm: ", control(text="Acme")), paragraph("Town: ", control())
    template = document(ours, empty, paragraph("Job: ", control()))
    assert read_form(template, "a").schema["properties"]["firm"][OFF] is True
    assert "Acme" in text_in(filled(template, {"town": "Leeds"}).data)
    used = document(ours, paragraph("Town: ", control(text="York")))
    assert text_in(filled(used, {"town": "Leeds"}).data) == "Firm: Town: Leeds"


def test_an_edited_schema_keeps_its_links():
    blank = document(paragraph("{{firm}} {{town}} {{note}}"))
    schema = read_form(blank, "a").schema
    fields = schema["properties"]
    fields["firm"][CONSTANT], fields["note"][OFF], fields["city"] = "Acme", True, fields.pop("town")
    response = response_with({"city": "Leeds"})
    assert text_in(write_form(blank, schema, [response]).data) == "Acme Leeds {{note}}"
    with pytest.raises(FormError, match="/city is linked to blank “town”"):
        write_form(document(paragraph("{{firm}} {{note}}")), schema, [response])


def test_a_template_file_is_saved_as_a_document():
    blank = document(paragraph("{{name}}"))
    dotx = with_replaced(blank, "[Content_Types].xml", "document.main", "template.main")
    result = filled(dotx, {"name": "Ann"})
    assert docx.Document(io.BytesIO(result.data)).paragraphs[0].text == "Ann"


def test_strict_open_xml_stays_strict():
    parts = parts_of(document(paragraph("{{name}}")))
    for name in (b"wordprocessingml", b"officeDocument"):
        usual = b"http://schemas.openxmlformats.org/%b/2006/" % name
        strict = b"http://purl.oclc.org/ooxml/%b/" % name
        parts = {part: xml.replace(usual, strict) for part, xml in parts.items()}
    result = filled(zipped(parts), {"name": "Ann"}).data
    assert text_in(result) == "Ann"
    assert 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"' in body_of(result)


def protected(edit):
    lock = f'<w:documentProtection w:edit="{edit}" w:enforcement="1"/><w:defaultTabStop'
    return with_replaced(claim(), "word/settings.xml", "<w:defaultTabStop", lock)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (protected("readOnly"), "locked"),
        (zipped(parts_of(claim()) | {"_xmlsignatures/sig1.xml": b"<a/>"}), "signed"),
        (with_replaced(claim(), "word/document.xml", "</w:body>", ""), "damaged"),
        (document(paragraph("Only prose.")), "no blanks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_form_that_cannot_be_filled_is_refused(data, words):
    with pytest.raises(FormError, match=words):
        read_form(data, "form.docx")


def test_a_blank_form_is_told_from_a_source():
    lines = document(*(paragraph(f"{label}: _____") for label in ("Name", "Town", "Job")))
    letter = document(paragraph("Terms. " * 400), paragraph("Name: _____"), paragraph("Job: _____"))
    forms = (claim(), protected("forms"), lines, filled(claim(), VALUES).data, letter)
    assert [is_blank_form(data, "a.docx") for data in forms] == [True, True, True, False, False]
