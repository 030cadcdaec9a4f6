"""Words as they are compared between a schema and a document."""

import re
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from deg.layout.glossary import english

SUMS = re.compile(
    r"(?i)total|\bsum|\btax|\bvat\b|balance|average|gesamt|(?:carried|brought) (?:forward|over)"
)
"""In the label of a line that sums up the others."""

_PIECE = re.compile(r"\b[nN][°º]|[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_EMPTY = frozenset({
    "a", "an", "and", "any", "are", "as", "at", "be", "by", "for", "from", "has", "if", "in", "is",
    "it", "its", "of", "on", "or", "that", "the", "this", "to", "was", "what", "when", "where",
    "whether", "which", "who", "with",
})  # fmt: skip
_ABBREVIATIONS = {
    "no": "number", "nr": "number", "num": "number", "qty": "quantity", "amt": "amount",
    "tel": "phone", "telephone": "phone", "ref": "reference", "desc": "description",
    "acct": "account", "addr": "address", "dt": "date", "pct": "percent", "min": "minimum",
    "max": "maximum", "mail": "email",
}  # fmt: skip


def split_name(name: str) -> str:
    """`invoiceNo`, `invoice_no` and `INVOICE-NO` all give "invoice no"."""
    return " ".join(_PIECE.findall(name)).lower()


def in_english(text: str) -> str:
    """Its words in lower case, with those that the glossary knows translated."""
    return " ".join(english(word) or word for word in _PIECE.findall(text)).lower()


def spelled_out(word: str) -> str:
    word = word.lower()
    return _ABBREVIATIONS.get(word, word)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(EnglishStemmer().stemWord(spelled_out(word)))


def stems(text: str) -> frozenset[str]:
    """Of the words that carry meaning, in English, or all words where none does."""
    words = in_english(text).split()
    return frozenset(map(stem, [word for word in words if word not in _EMPTY] or words))


def located_stems(text: str) -> list[tuple[int, int, str]]:
    """The parts of a foreign compound each have the whole word's place."""
    return [
        (*match.span(), stem(word))
        for match in _PIECE.finditer(text)
        for word in (english(match[0]) or match[0]).split()
    ]


def share(wanted: frozenset[str], found: frozenset[str]) -> float:
    """How much of `wanted` is in `found`, from 0 to 1."""
    return len(wanted & found) / len(wanted) if wanted else 0.0


@lru_cache(maxsize=50_000)
def agreement(one: str, other: str) -> float:
    """How nearly two phrases have the same words, from 0 to 1."""
    a, b = stems(one), stems(other)
    return share(a, b) * share(b, a)
