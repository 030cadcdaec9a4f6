"""Word and Excel templates, as python-docx and openpyxl save them.

The `libreoffice-*` files beside this one are `claim()`, `order()` and `ledger()`, each opened and
saved by LibreOffice 7.4.
"""

import io
import zipfile
from datetime import date

import docx
from docx.oxml import parse_xml
from openpyxl import Workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table, TableStyleInfo

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def with_replaced(data, part, old, new):
    parts = parts_of(data)
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


def run(text, look=""):
    pieces = (f'<w:t xml:space="preserve">{piece}</w:t>' for piece in text.split("\t"))
    return f"<w:r><w:rPr>{look}</w:rPr>{'<w:tab/>'.join(pieces)}</w:r>"


def paragraph(*parts, style=""):
    content = "".join(part if part.startswith("<") else run(part) for part in parts)
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{styled}{content}</w:p>"


def row(*cells):
    blocks = (cell if cell.startswith("<w:p>") else paragraph(cell) for cell in cells)
    return "<w:tr>" + "".join(f"<w:tc>{block}</w:tc>" for block in blocks) + "</w:tr>"


def table(*rows):
    width = rows[0].count("<w:tc>")
    grid = f'<w:gridCol w:w="{8600 // width}"/>' * width
    look = '<w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="8600" w:type="dxa"/></w:tblPr>'
    return f"<w:tbl>{look}<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"


def control(setup="<w:text/>", title="", text=None):
    alias = f'<w:alias w:val="{title}"/>' if title else ""
    prompt = run("Click or tap here to enter text.", '<w:color w:val="808080"/>')
    state, content = ("<w:showingPlcHdr/>", prompt) if text is None else ("", run(text))
    properties = f'<w:sdtPr>{alias}<w:id w:val="7"/>{state}{setup}</w:sdtPr>'
    return f"<w:sdt>{properties}<w:sdtContent>{content}</w:sdtContent></w:sdt>"


def drop_down(*options):
    items = "".join(f'<w:listItem w:displayText="{o}" w:value="{o[0]}"/>' for o in options)
    prompt = '<w:listItem w:displayText="Choose an item." w:value=""/>'
    return control(f"<w:dropDownList>{prompt}{items}</w:dropDownList>")


def date_picker(picture, language="en-GB"):
    return control(f'<w:date><w:dateFormat w:val="{picture}"/><w:lid w:val="{language}"/></w:date>')


BOX = control(
    '<w14:checkbox><w14:checked w14:val="0"/><w14:checkedState w14:val="2612"/>'
    '<w14:uncheckedState w14:val="2610"/></w14:checkbox>',
    text="☐",
)


def field(code, result="", setup=""):
    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    begin = mark("begin", setup and f'<w:ffData><w:name w:val="Text1"/>{setup}</w:ffData>')
    codes = "".join(
        f'<w:r><w:instrText xml:space="preserve">{piece}</w:instrText></w:r>'
        for piece in (f" {code[:7]}", f"{code[7:]} ")
    )
    return begin + codes + (result and mark("separate") + run(result, "<w:b/>")) + mark("end")


def text_field(setup=""):
    return field("FORMTEXT", "\u2002" * 5, f"<w:textInput>{setup}</w:textInput>")


def list_field(*options):
    entries = "".join(f'<w:listEntry w:val="{option}"/>' for option in options)
    return field("FORMDROPDOWN", setup=f"<w:ddList>{entries}</w:ddList>")


BOX_FIELD = field(
    "FORMCHECKBOX", setup='<w:checkBox><w:sizeAuto/><w:default w:val="0"/></w:checkBox>'
)


def text_box(*blocks):
    """Stored twice, as Word does."""
    content = f"<w:txbxContent>{''.join(blocks)}</w:txbxContent>"
    shape = f'<v:rect style="width:200pt;height:30pt"><v:textbox>{content}</v:textbox></v:rect>'
    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="w14"><w:pict>{shape}</w:pict></mc:Choice>'
        f"<mc:Fallback><w:pict>{shape}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def document(*blocks, header=None):
    new = docx.Document()
    for block in list(parse_xml(f"<w:body {NAMESPACES}>{''.join(blocks)}</w:body>")):
        new.element.body.sectPr.addprevious(block)
    if header:
        new.sections[0].header.paragraphs[0].text = header
        new.sections[0].footer.paragraphs[0].text = header
    return saved(new)


def claim():
    return document(
        paragraph("Insurance claim", style="Heading1"),
        paragraph("Dear ", run("{{", "<w:b/>"), "claimant_", "name}}", ", please check this."),
        paragraph("Policy no.: ", control()),
        paragraph("Date of loss: ", date_picker("d MMMM yyyy")),
        paragraph("Cause: ", drop_down("Fire", "Theft", "Water")),
        paragraph("Were the police told? ", BOX, " Yes  ", BOX, " No"),
        paragraph("City: ", text_field()),
        paragraph("Cover: ", list_field("Basic", "Full")),
        paragraph(BOX_FIELD, " Photos enclosed"),
        paragraph("Your adjuster is ", field("MERGEFIELD Adjuster_Name", "«Adjuster_Name»"), "."),
        paragraph("Phone: ____________________  Email: ________________________"),
        table(row("Street address", ""), row("Postcode:", "")),
        paragraph("Damaged items", style="Heading2"),
        table(
            row("No.", "Description", "Qty", "Price"),
            row("1", "", "", ""),
            row("2", "", "", ""),
            row("", "", "Total", ""),
        ),
        paragraph(""),
        paragraph("Signature: ______________  Date: __________"),
        header="Claim of {{claimant_name}}",
    )


def workbook(*rows):
    book = Workbook()
    for each in rows:
        book.active.append(each)
    return book


def validate(sheet, place, **rule):
    sheet.add_data_validation(DataValidation(sqref=place, **rule))


def ledger():
    """A table with a calculated column, a chart, and a summary on another sheet."""
    book = workbook(
        ["Invoices 2026"],
        [],
        ["Invoice No", "Vendor", "Date", "Net", "VAT rate", "Gross", "Category", "Paid"],
        ["A-1", "Acme", date(2026, 1, 5), 100, 0.2, "=D4*(1+E4)", "Tools", "Y"],
        ["A-2", "Birch", date(2026, 2, 6), 1250.5, 0.2, "=D5*(1+E5)", "Travel", "N"],
    )
    sheet = book.active
    sheet.title = "Our invoices"
    sheet["A1"].font = Font(bold=True, size=16)
    sheet["B4"].comment = Comment("Pays late", "Accounts")
    for cells in sheet["A4:H5"]:
        cells[2].number_format, cells[4].number_format = "dd/mm/yyyy", "0%"
        cells[3].number_format = cells[5].number_format = '"£"#,##0.00'
        cells[1].font = Font(italic=True)
    sheet.column_dimensions["F"].width = 12
    style = TableStyleInfo(name="TableStyleMedium2")
    sheet.add_table(Table(displayName="Invoices", ref="A3:H5", tableStyleInfo=style))
    summary = book.create_sheet("Summary")
    summary.append(["Net total", "=SUM('Our invoices'!D4:D5)", None, "Tools"])
    summary.append(["First", "='Our invoices'!D4", None, "Travel"])
    summary.append([None, None, None, "Rent"])
    validate(sheet, "G4:G5", type="list", formula1="Summary!$D$1:$D$3")
    chart = BarChart()
    chart.add_data(Reference(sheet, 4, 4, 4, 5))
    summary.add_chart(chart, "A6")
    return saved(book)


def order():
    """Labelled cells above and below a list of items with totals."""
    book = workbook(
        ["Purchase order"],
        [],
        ["Supplier:", None, None, "Order date:"],
        ["Order no.:", None, None, "Urgent?"],
        [],
        ["#", "Description", "Qty", "Unit price", "Amount"],
        [1, None, None, None, "=C7*D7"],
        [2, None, None, None, "=C8*D8"],
        [None, None, None, "Subtotal", "=SUM(E7:E8)"],
        [None, None, None, "Shipping"],
        [None, None, None, "Total", "=E9+E10"],
        [],
        ["Contact"],
        ["Signature:"],
    )
    sheet, line = book.active, Side(style="thin")
    sheet.merge_cells("A1:E1")
    sheet.merge_cells("B13:D13")
    sheet["A1"].font = Font(bold=True, size=16)
    for place in ("B3", "B4", "E3", "E4", "B13", "E10"):
        sheet[place].border = Border(bottom=line)
    for cell in sheet[6]:
        cell.font, cell.fill = Font(bold=True), PatternFill("solid", fgColor="DDE6F5")
    for cell in (*sheet[7], *sheet[8]):
        cell.border = Border(line, line, line, line)
    for place in ("D7", "D8", "E7", "E8", "E9", "E10", "E11"):
        sheet[place].number_format = "#,##0.00"
    for letter, width in zip("ABD", (11, 24, 12), strict=True):
        sheet.column_dimensions[letter].width = width
    validate(sheet, "E4", type="list", formula1='"Yes,No"')
    return saved(book)
