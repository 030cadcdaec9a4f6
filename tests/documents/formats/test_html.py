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
