"""A document's language, where its words make that plain."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import regex

from deg.layout.glossary import english

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

DAY_FIRST = frozenset({
    "ar", "bg", "ca", "cs", "da", "de", "el", "es", "et", "fi", "fr", "he", "hi", "hr", "id", "it",
    "ms", "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sr", "sv", "th", "tr", "uk", "vi",
})  # fmt: skip
"""Languages whose numeric dates put the day before the month."""
DECIMAL_COMMA = DAY_FIRST - {"ar", "he", "hi", "ms", "th"} | {"hu", "lt", "lv"}

# Rare languages are left out, because short English texts are mistaken for them.
_LANGUAGES = DAY_FIRST | DECIMAL_COMMA | {"en", "bn", "fa", "ja", "ko", "sw", "ta", "tl", "zh"}
_GLOSSARY_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_WORD = regex.compile(r"(?<![\w@./-])[\p{L}\p{M}]{2,}(?![\w@/]|\.\w)")
_SAMPLE = 3_000  # characters from each of the start, the middle and the end
_FEWEST_LETTERS = 16


@cache
def identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    loaded = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    loaded.set_languages(sorted(_LANGUAGES))
    return loaded


def _common_words(text: str) -> Iterator[str]:
    """Labels and words in lower case. Names are left out, since any language may hold them."""
    for line in text.splitlines():
        label, colon, _ = line.partition(":")
        for number, word in enumerate(_WORD.finditer(line)):
            is_label = not number or (colon and word.end() <= len(label) <= 40)
            if is_label or not word[0].istitle():
                yield word[0].lower()


def language_of(text: str) -> str | None:
    """Its ISO 639-1 code; None where the text has too few words to tell."""
    step = max((len(text) - _SAMPLE) // 2, _SAMPLE)
    sample = "\n".join(text[at : at + _SAMPLE] for at in range(0, len(text), step))
    words = list(_common_words(sample))
    ranked: dict[str, float] = dict(identifier().rank(" ".join(words)))
    best = next(iter(ranked))
    is_clear = ranked[best] >= 0.5 and (best == "en" or ranked["en"] < 0.03)
    if is_clear and sum(map(len, words)) >= _FEWEST_LETTERS:
        return best
    # A form has few words, and the glossary knows those that label values.
    if 3 * sum(english(word) is not None for word in words) > len(words):
        return max(_GLOSSARY_LANGUAGES, key=ranked.__getitem__)
    return None
