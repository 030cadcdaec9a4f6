"""Guessing the code page of a text that is not Unicode."""

import re

from charset_normalizer import from_bytes

WESTERN = "cp1252"
_ICELANDIC = "áðéíóúýþæö"

# The letters beyond ASCII of each language. A statistical detector confuses the Latin code pages
# on texts as short as a receipt, but the wrong one seldom gives the letters of a single language.
_ALPHABETS = {
    WESTERN: (
        *("àâæçéèêëîïôœùûü", "äöüßé", "áéíñóúüºª", "áàâãçéêíóôõúºª", "àèéìòù", "æøåé", "åäöéšž"),
        *(_ICELANDIC, "àçèéíïòóúü", "äöõüšž"),
    ),
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıİöşüâî",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
}
_OTHER_SCRIPTS = [
    *("cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "gb18030", "cp949", "cp950"),
]
_SAMPLE = 200_000
_PUNCTUATION = "’‘“”„–—…«»·´°\xa0\xad®™€£"


def guess_code_page(data: bytes) -> str:
    sample = data[:_SAMPLE]
    if len(data) > _SAMPLE:  # cut between characters
        sample = sample[: sample.rfind(b"\n") + 1] or data
    high = len(re.findall(rb"[\x80-\xff]", sample))
    in_runs = sum(map(len, _runs(sample)))
    if in_runs > high / 3:  # whole words beyond ASCII
        best = from_bytes(sample, cp_isolation=_OTHER_SCRIPTS, preemptive_behaviour=False).best()
        if best is not None:
            return best.encoding
    return min(_ALPHABETS, key=lambda page: _misfits(sample, page))


def _runs(sample: bytes) -> list[bytes]:
    """Runs of high bytes, but not a rule drawn with one character."""
    return [run for run in re.findall(rb"[\x80-\xff]{4,}", sample) if len(set(run)) > 2]


def _misfits(sample: bytes, page: str) -> float:
    """How many high bytes inside words the best-fitting language does not explain."""
    inside = re.findall(rb"(?<=[A-Za-z])[\x80-\xff]+|[\x80-\xff]+(?=[a-z]{2})", sample)
    chars = b"".join(inside).decode(page, "replace")
    chars = "".join(char for char in chars if char not in _PUNCTUATION + "²¿¡")
    misfits = min(
        sum(char not in letters and char.lower() not in letters for char in chars)
        for letters in _ALPHABETS[page]
        # Turkish read as Western looks Icelandic, but lacks its commonest letters.
        if letters != _ICELANDIC or set("áíóú") & set(chars)
    )
    # Western European is by far the commonest, so another must fit clearly better.
    return misfits + (0 if page == WESTERN else 1.5)
