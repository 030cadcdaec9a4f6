"""How many rows of tables come back exactly from PDFs that LibreOffice printed.

    python tests/benchmarks/tables.py FOLDER [--count 60] [--seed 0] [--scan]

The tables are random, in their content and in how they are ruled and set. FOLDER keeps the files.
"""

import argparse
import io
import json
import random
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt
from PIL import Image

from deg.documents import read_document, render_page

RULES = {
    "grid": "top left bottom right insideH insideV",
    "across": "top bottom insideH",
    "down": "top left bottom right insideV",
    "none": "",
}
WORDS = (
    "supply fit replace cracked ridge tiles along the rear wall with lead flashing and clear "
    "gutters service boiler annual licence for support paper recycled delivery to site"
)
NAMES = ("Ada Byron", "Bo Li", "Carlos de la Vega", "Dina Roth", "Emeka Obi", "Fay Wong-Smith")


def table(rng):
    """The rows, how many of them are headers, and the columns' widths in cm."""

    def words(most):
        return " ".join(rng.choices(WORDS.split(), k=rng.randint(2, most))).capitalize()

    def amount():
        return f"{rng.random() * 10 ** rng.randint(1, 4):,.2f}"

    def statement(n):
        paid = [amount(), ""][:: rng.choice((1, 1, -1))]
        return [f"{n % 28 + 1:02}/03/2025", words(9), *paid, amount() * (rng.random() < 0.7)]

    kinds = [
        (
            [["Code", "Description", "Qty", "Unit price", "Amount"]],
            (2, 6.5, 1.5, 2.5, 2.5),
            lambda n: [f"P-{n + 10}", words(16), str(rng.randint(1, 200)), amount(), amount()],
        ),
        (
            [["Date", "Details", "Paid out", "Paid in", "Balance"]],
            (2.7, 5, 2.4, 2.4, 2.5),
            statement,
        ),
        (
            [["Item", "Hours worked this month", "Total"]],
            (9, 3, 3),
            lambda n: [words(18), str(rng.randint(1, 99)), amount()],
        ),
        (
            [["", "2024", "", "2025", ""], ["Line", "Plan", "Actual", "Plan", "Actual"]],
            (5.4, 2.4, 2.4, 2.4, 2.4),
            lambda n: [words(3), amount(), amount(), amount(), amount()],
        ),
        (
            [["Name", "Duty", "Office"]],
            (4.5, 7, 3.5),
            lambda n: [rng.choice(NAMES), words(12), rng.choice(("Leeds", "New York", "Oslo"))],
        ),
    ]
    header, widths, row = rng.choice(kinds)
    return header + [row(n) for n in range(rng.choice((3, 6, 12, 70)))], len(header), widths


def save_word(path, rng, rules, rows, headers, widths):
    word = docx.Document()
    style = word.styles["Normal"]
    style.font.name = rng.choice(("Liberation Sans", "Liberation Serif", "DejaVu Sans"))
    style.font.size = Pt(rng.choice((8, 9, 10)))
    style.paragraph_format.space_after = Pt(rng.choice((0, 0, 3, 8)))
    style.paragraph_format.line_spacing = 1
    word.sections[0].header.paragraphs[0].text = "Highline Roofing Ltd"
    word.add_paragraph("Here is the list that you asked for, as it stood at the end of March.\n")
    grid = word.add_table(0, len(widths))
    sides = "".join(f'<w:{side} w:val="single" w:sz="4"/>' for side in RULES[rules].split())
    grid._tbl.tblPr.append(parse_xml(f"<w:tblBorders {nsdecls('w')}>{sides}</w:tblBorders>"))
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Cm(width)
    repeats, level, header_side = rng.random() < 0.5, rng.choice((0, 0, 1, 3)), rng.randrange(3)
    for number, texts in enumerate(rows):
        row = grid.add_row()
        for flag in ["cantSplit", "tblHeader"][: 1 + (repeats and number < headers)]:
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:{flag} {nsdecls('w')}/>"))
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.text, cell.vertical_alignment = text, level
            is_figure = column > 0 and text[:1].isdigit()
            is_over_figures = number < headers and widths[column] <= 3 and column > 0
            cell.paragraphs[0].alignment = header_side if is_over_figures else 2 * is_figure
    for column in (1, 3) if headers > 1 else ():
        merged = grid.cell(0, column).merge(grid.cell(0, column + 1))
        merged.text = rows[0][column]
        merged.paragraphs[0].alignment = 1
    word.add_paragraph("\nPlease tell us within thirty days if anything in it is wrong.")
    word.save(path)


def make(folder, count, seed):
    rng = random.Random(seed)
    for number in range(count):
        rules = list(RULES)[number % len(RULES)]
        rows, headers, widths = table(rng)
        save_word(folder / f"{rules}-{number}.docx", rng, rules, rows, headers, widths)
        (folder / f"{rules}-{number}.json").write_text(json.dumps(rows))
    profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
    command = ["soffice", "--headless", profile, "--convert-to", "pdf", "--outdir", folder]
    subprocess.run([*command, *folder.glob("*.docx")], check=True, capture_output=True)


def rows_read(path, as_scan):
    """Those of the longest table, so that one that is read in parts loses rows."""
    document = read_document(path)
    if as_scan:
        page, picture = render_page(document, 1, 1700), io.BytesIO()
        image = Image.frombytes("RGB", (page.width, page.height), page.data)
        image.rotate(1.2, Image.Resampling.BICUBIC, fillcolor="white").save(picture, "JPEG")
        document = read_document(picture.getvalue())
    tables = document.structure.tables
    grid = max((each.grid for each in tables), key=len, default=())
    return [
        [
            cell.words(document.text) if cell and cell.column == at else ""
            for at, cell in enumerate(row)
        ]
        for row in grid
    ]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scan", action="store_true", help="read pictures of the short tables")
    args = parser.parse_args()
    if not args.folder.exists():
        args.folder.mkdir(parents=True)
        make(args.folder, args.count, args.seed)
    scores = defaultdict(Counter)
    for path in sorted(args.folder.glob("*.pdf")):
        wanted = json.loads(path.with_suffix(".json").read_text())
        if args.scan and len(wanted) > 8:
            continue
        found = rows_read(path, args.scan)
        right = (Counter(map(tuple, found)) & Counter(map(tuple, wanted))).total()
        score = scores[path.stem.partition("-")[0]]
        score.update(rows=len(wanted), right=right, tables=1, whole=int(found == wanted))
        if found != wanted:
            print(f"{path.name}: {right} of {len(wanted)} rows")
    for rules, score in scores.items():
        print("{}: {right} of {rows} rows, {whole} of {tables} tables".format(rules, **score))


if __name__ == "__main__":
    main()
