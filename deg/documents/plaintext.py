"""Plain text, in whichever encoding it was saved."""

import codecs
import re
from contextlib import suppress

from deg.documents.codepages import guess_code_page
from deg.documents.document import Document
from deg.documents.errors import DocumentError

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# What programs mean when they state the one on the left.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_SAMPLE = 65_536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\x7f]")
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_plain_text(name: str, data: bytes, encoding: str | None = None) -> Document:
    """A byte-order mark overrules `encoding`."""
    if data.startswith(codecs.BOM_UTF8):
        encoding = None
    encoding = _marked(data) or encoding or wide_encoding(data)
    note = None
    if encoding is None:
        # Tested on the bytes, so that no code page is sought for a binary file.
        _refuse_binary(name, data[:_SAMPLE].decode("latin-1"))
        text, note = _narrow(data.removeprefix(codecs.BOM_UTF8))
    else:
        try:
            text = data.decode(encoding, "surrogatepass")
        except UnicodeError:
            raise DocumentError(f"{name} is cut short, damaged or not {encoding} text.") from None
        _refuse_binary(name, text[:_SAMPLE])
    return Document(name, text.lstrip("\ufeff"), (f"{name} {note}.",) if note else ())


def read_labelled(data: bytes, label: str | None) -> str:
    """Text from mail or the web, whose stated encoding is often missing, unknown or wrong."""
    with suppress(LookupError, ValueError):
        encoding = codecs.lookup(label or "").name
        if encoding.startswith(("iso2022", "utf-7")) or (
            encoding[:6] == "utf-16" and b"\0" in data
        ):
            return data.decode(encoding)
    with suppress(UnicodeError):  # other encodings are seldom valid UTF-8 by chance
        return data.decode("utf-8-sig")
    with suppress(LookupError, ValueError):
        encoding = codecs.lookup(label or "").name
        if not encoding.startswith("utf"):
            return data.decode(_SUPERSETS.get(encoding, encoding))
    return _narrow(data)[0]


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, told by a byte-order mark or by where the zero bytes fall."""
    if marked := _marked(data):
        return marked
    sample = data[:_SAMPLE]
    if len(sample) >= 4:
        if not any(sample[3::4]) and max(sample[2::4]) <= 0x10 and any(sample[::4]):
            return "utf-32-le"
        if not any(sample[::4]) and max(sample[1::4]) <= 0x10 and any(sample[3::4]):
            return "utf-32-be"
    # Spaces, digits and line ends put zeros on one side, in any script.
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) >= max(3, len(sample) / 25, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _marked(data: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)


def _refuse_binary(name: str, sample: str) -> None:
    # Some exports pad a text with NULs, and a stray control character does no harm.
    body = sample.rstrip("\0") or sample
    if len(_CONTROL.findall(body)) > max(3, len(body) / 16):
        raise DocumentError(f"{name} is damaged, or is not text, a PDF, an image, DOCX or XLSX.")


def _narrow(data: bytes) -> tuple[str, str | None]:
    try:
        return data.decode("utf-8", "surrogatepass"), None
    except UnicodeDecodeError:
        text = data.decode("utf-8", "surrogateescape")
    bad = len(_UNDECODED.findall(text))
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    if good > 2 * bad:  # UTF-8, with a line pasted in from an older program
        text = _UNDECODED.sub(lambda m: bytes([ord(m[0]) & 0xFF]).decode("cp1252", "replace"), text)
        return text, "has some bytes that are not UTF-8, which were read as cp1252"
    page = guess_code_page(data)
    return data.decode(page, "replace"), f"is not UTF-8 and was read as {page}, which is a guess"
