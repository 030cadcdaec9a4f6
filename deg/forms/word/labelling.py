"""Finding the words that name a blank, in its paragraph or around it."""

import re

from deg.documents.office.word_styles import W
from deg.forms.labels import spelled_out
from deg.forms.office.package import Element
from deg.forms.word.blank import Blank
from deg.forms.word.runs import has_heading_style, is_bold, run_text, text_of, within
from deg.layout.words import split_name

_CAPTION = re.compile(r"\s*\((?:the |hereinafter,? (?:the )?)?[\"“']?([^()\"“”]{2,40}?)[\"”']?\)")
_INTRODUCTION = re.compile(
    r"(?i)\b(?:follow(?:s|ing)|below|that|includ\w+|details|information|instructions?|only"
    r"|section|part \w+|note|example|whereas|dear|concern|enclos\w+|cc|agrees?|apply|one)\W*$"
)
_LEADING_LINKS = re.compile(r"(?i)^(?:(?:the|a|an|and|or|of|is|are|was|shall|will|be|to|this) )+")
_TRAILING_LINKS = re.compile(r"(?i)(?: (?:the|a|an|of|is|are|was|shall|will|be|at|in))+$")
_WORDS_OF_A_PHRASE = 4
_WORDS_OF_A_LABEL = 8


def has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def own_title(blank: Blank, is_repeated: bool = False) -> str:
    """The name that the template gives it, in plain words; nothing for one such as `Text1`."""
    name = blank.title
    if blank.key:  # In a row that repeats, `items.price` names the list too.
        name = name.rpartition(".")[2] if is_repeated else name.replace(".", "_")
    if not spelled_out(name) and name.isascii() and not re.fullmatch(r"(?i)id|to|po|cc", name):
        return ""
    return name if " " in name or not name.isascii() else split_name(name)


def printed_label(blank: Blank) -> str:
    """The label before it on its line, as in `Name: ___` or `Name ___`."""
    line = re.split(r"[\n\t]\s*(?=\S*[^\W\d_])|^\W*,| {3,}(?=\w)", blank.before)[-1].strip()
    line = re.split(r"(?<=[a-z]{4}[.!])\s+(?=[A-Z])", line)[-1].lstrip(",;.) ")
    is_label = line.rstrip(" $£€").endswith((":", "：", "?"))
    ends_the_phrase = not blank.after.strip(" .%")[:1].islower() or len(line.split()) == 1
    is_short = len(line.split()) <= _WORDS_OF_A_PHRASE and line[:1].isupper() and line != "I,"
    return line if has_words(line) and (is_label or (is_short and ends_the_phrase)) else ""


def label_in_sentence(blank: Blank) -> str:
    """For a blank in running text: the term that is defined after it, or the words before it."""
    if caption := _CAPTION.match(blank.after):
        return caption[1]
    if re.search(r"\bI,? $", blank.before):
        return "Name"
    clause = re.split(r"[,;.:()\n]", blank.before)[-1]
    words = " ".join(re.findall(r"[^\W\d_]+", clause)[-_WORDS_OF_A_PHRASE:])
    words = _TRAILING_LINKS.sub("", _LEADING_LINKS.sub("", words))
    if dated := re.fullmatch(r"(?i)(?:(.*) )?(?:on|dated)", words):
        return f"{(dated[1] or '').rpartition(' ')[2]} date".strip()
    return words


def is_field_label(text: str) -> bool:
    """Whether words that end in a colon ask for a value, and do not introduce what follows."""
    is_short = len(text.split()) <= _WORDS_OF_A_LABEL
    return has_words(text) and is_short and not _INTRODUCTION.search(text)


def is_heading(paragraph: Element) -> bool:
    text = text_of(paragraph)
    runs = [run for run in within(paragraph, "r") if run_text(run).strip()]
    stands_out = has_heading_style(paragraph) or all(map(is_bold, runs)) or text.isupper()
    is_short = len(text.split()) <= _WORDS_OF_A_LABEL
    return has_words(text) and is_short and (stands_out or text.endswith(":"))


def neighbour(paragraph: Element, *, before: bool) -> Element | None:
    """The paragraph or table next to it, looking into and out of a control."""
    block = paragraph
    while (holder := block.getparent()) is not None:
        for sibling in block.itersiblings(W + "p", W + "tbl", W + "sdt", preceding=before):
            inner = list(within(sibling, "p", "tbl")) if sibling.tag == W + "sdt" else [sibling]
            if inner:
                return inner[-1 if before else 0]
        if holder.tag not in (W + "sdtContent", W + "sdt"):
            break
        block = holder
    return None
