import pytest

from deg.documents import DocumentError, read_document


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<p>Caf&eacute;&nbsp; <b>M</b>üller\n Ltd<br>Leeds<p>Next",
            "Café Müller Ltd\nLeeds\n\nNext",
        ),
        (
            "<title>t</title><style>p{}</style><script>x</script><p>a<!--c--> b<i hidden>c</i>",
            "a b",
        ),
        ('<div style="display: none">preview</div>shown<img src="a.png">', "shown"),
        ("<ol start=3><li><p>a<li>b</ol><ul><li>c</ul>", "3. a\n\n4. b\n\n- c"),
        ("<pre>a   1\nbb  2</pre>", "a   1\nbb  2"),
        ("<span>Total:</span><span>5</span><span class=cents>.50</span>", "Total: 5.50"),
        ('Name <input value="Ada"><input type=checkbox checked>Paid', "Name Ada [x] Paid"),
        ("<p>a</p></body></html><p>footer", "a\n\nfooter"),
        ("<font>x" * 1000, "x" * 1000),
        (
            "<table><tr><th>Day<th>Item<th><th>Sum<tr><td rowspan=2>Mon<td>Red<br>pens<td><td>9"
            "<tr><td>Ink<td><td>4<tr><td colspan=3>Total<td>13</table>",
            "Day\tItem\tSum\nMon\tRed pens\t9\n\tInk\t4\nTotal\t\t13",
        ),
        (
            "<table><tr><td>From:<br>Ada<td>To:<br>Bo<tr><td><table><tr><td>a<td>1</table></table>",
            "From:\nAda\n\nTo:\nBo\n\na\t1",
        ),
    ],
    ids=range(11),
)
def test_what_a_browser_shows(markup, text):
    assert read_document(f"<!DOCTYPE html>{markup}".encode()).text == text + "\n"


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("iso-8859-1", "cp1252"), ("iso-8859-1", "utf-8"), ("utf-8", "utf-16"), ("odd", "cp1252")],
)
def test_a_declared_encoding_may_be_wrong(declared, actual):
    data = f'<html><meta charset="{declared}"><p>Café €5'.encode(actual)
    assert read_document(data).text == "Café €5\n"


@pytest.mark.parametrize("opening", ["<div>", "<table><tr><td>"])
def test_endless_nesting_is_refused_rather_than_cut(opening):
    with pytest.raises(DocumentError, match="nested too deeply"):
        read_document(f"<html>a{opening * 5000}b".encode())


def test_markdown_that_starts_with_a_tag_is_kept():
    text = '<p align="center">Logo</p>\n\n# Title\n'
    assert read_document(text.encode(), name="README.md").text == text


def read_page(markup):
    return read_document(f"<!DOCTYPE html>{markup}".encode(), name="a.html")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("$49<sup>99</sup>", "$49⁹⁹"),
        ("<sup>$</sup>49<sup>.99</sup>", "$49.99"),
        ("4.2×10<sup>−3</sup> m<sup>2</sup> of CO<sub>2</sub>", "4.2×10⁻³ m² of CO₂"),
        ("240<sup><a href=#n>1</a>,<a href=#m>2</a></sup> and 5<sup>m</sup>", "240¹,² and 5ᵐ"),
        ("1<sup>st</sup>, 1<sup>er</sup> and Acme<sup>TM</sup>", "1st, 1er and AcmeTM"),
        ("240<sup>2024 figure</sup> or 240<sup>[1]</sup>", "240 2024 figure or 240[1]"),
        ('240<span style="vertical-align: super">1</span>', "240¹"),
        ("<style>.c{vertical-align:top;font-size:50%}</style>$49<span class=c>99</span>", "$49⁹⁹"),
        ("<style>sup{vertical-align:baseline;top:-.5em}</style>240<sup>1</sup>", "240¹"),
        ('<table><td>Qty<td style="vertical-align:top;font-size:9px">12</table>', "Qty\t12"),
        ("<p><sup>500</sup></p>", "500"),
    ],
)
def test_superscripts_do_not_fuse_with_numbers(markup, text):
    assert read_page(markup).text == text + "\n"


@pytest.mark.parametrize(
    ("css", "markup"),
    [
        ("", "<del>900</del>"),
        ("", "<strike><b>900</b></strike>"),
        (".was{text-decoration:red line-through}", "<span class=was>900</span>"),
        ("p > .old, #x{display:none}", "<span class=old>900</span>"),
        ("span{display:none!important}", '<span style="display:inline">900</span>'),
        ("#a{display:none} .b{display:inline}", "<span id=a class=b>900</span>"),
        ("@media screen and (min-width:600px){i{display:none}}", "<i>900</i>"),
        ("@layer base{i{visibility:hidden}}", "<i>900</i>"),
        ("i::odd{color:red} i{opacity:0}", "<i>900</i>"),
        ("", '<i style="font-size:0"><b>900</b></i>'),
        ("", '<i style="max-height:0;overflow:hidden">900</i>'),
        ("", '<i style="position:absolute;left:-9999px">900</i>'),
        ("", "<font color=white>900</font>"),
        ("", '<i style="background:#000">900</i>'),
    ],
)
def test_what_is_not_seen_is_left_out_with_a_note(css, markup):
    document = read_page(f"<style>{css}</style><p>Rent {markup} 950")
    assert document.text == "Rent 950\n"
    assert document.notes[0].startswith("a.html was read without its ")


@pytest.mark.parametrize(
    "markup",
    [
        "<style>@media print{p{display:none}}</style><p>Rent",
        "<style media=print>p{display:none}</style><p>Rent",
        "<style>@media (max-width:600px){p{display:none}}</style><p>Rent",
        "<style>p{display:none}@media (min-width:48em){p{display:block}}</style><p>Rent",
        "<style>p{display:none}p.open{display:block}</style><p class=open>Rent",
        "<style>p:hover,p::after{display:none}</style><p>Rent",
        "<style>body{display:none}</style><p>Rent",
        "<style>p{opacity:0;animation:fade 1s forwards}</style><p>Rent",
        "<style>s{text-decoration:none}</style><s>Rent</s>",
        '<div style="visibility:hidden"><p style="visibility:visible">Rent',
        '<div style="font-size:0"><p style="font:14px Arial">Rent',
        '<table bgcolor="#036"><td style="color:#fff">Rent',
        '<div style="background:url(a.png)"><p style="color:#fff">Rent',
        '<link rel=stylesheet href=a.css><p style="color:#fff">Rent',
        '<p style="position:absolute;color:#fff">Rent',
        "<style>p{display:none;&.open{display:block}}</style><p class=open>Rent",
        "<style>p{color:#fff}p::before{background:#000}</style><p>Rent",
        "<mark>Rent</mark><span hidden> </span>",
    ],
)
def test_what_is_seen_is_kept(markup):
    document = read_page(markup)
    assert (document.text, document.notes) == ("Rent\n", ())


def test_the_items_of_a_flex_box_do_not_run_together():
    assert read_page('<p style="display:flex"><span>12</span><span>950</span>').text == "12\t950\n"


def test_symbol_fonts():
    markup = '<font face="Symbol, serif">\uf02d</font>5 <i style="font:9pt Symbol">m&nbsp;</i>g'
    assert read_page(markup).text == "-5 µ g\n"


def test_rows_and_preformatted_text_follow_the_same_rules():
    markup = (
        "<table><tr class=x><td>a<td>1<tr><td>b<td><s>2</s> 3</table><pre>c <del>4</del>5</pre>"
    )
    assert read_page("<style>.x{display:none}</style>" + markup).text == "b\t3\n\nc  5\n"
