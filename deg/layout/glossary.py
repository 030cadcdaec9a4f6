"""English for the words that label values in other European languages; the models know no other."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

_WORD = re.compile(r"[nN][°º]|[^\W\d_]+")
_OF = re.compile(r"(?i) (?:de la |de l['’]|d['’]|(?:de|du|des|del|della|di|da|do) )?")
_SHORTEST_PART = 3
_LINKS = ("", "s", "n", "en")
_SHARED_PARTS = {"nr": "number", "name": "name", "order": "order", "code": "code"}
"""These make a compound with a foreign word, and are English alone."""


@cache
def _words() -> dict[str, str]:
    listed = tomllib.loads((files("deg_resources") / "labels.toml").read_text(encoding="utf-8"))
    return {word: meaning for meaning, words in listed.items() for word in words.split()}


@lru_cache(maxsize=50_000)
def english(word: str) -> str | None:
    """Kundennummer gives "customer number"; a word that is not listed gives None."""
    letters = unicodedata.normalize("NFD", word.casefold())
    word, words = "".join(c for c in letters if not unicodedata.combining(c)), _words()
    if word in words:
        return words[word]
    for cut in range(_SHORTEST_PART, min(len(word), 24)):
        head, tail = word[:cut], word[cut:]
        if last := words.get(tail) or _SHARED_PARTS.get(tail):
            for link in _LINKS:
                bare = head.removesuffix(link)
                if first := words.get(bare) or (tail in words and _SHARED_PARTS.get(bare)):
                    return f"{first} {last}"
    return None


def glosses(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Where each phrase of listed words ends, and its English; fecha de pago is one phrase."""
    phrase, stop = "", start
    for word in _WORD.finditer(text, start, end):
        if not (meaning := english(word[0])):
            continue
        joint = _OF.fullmatch(text, stop, word.start()) if phrase else None
        if joint:
            phrase = f"{phrase} {meaning}" if joint[0] == " " else f"{meaning} {phrase}"
        else:
            if phrase:
                yield stop, phrase
            phrase = meaning
        stop = word.end()
    if phrase:
        yield stop, phrase
