"""From a form's label or tool tip to a short name and a one-line description.

The model is asked for a field in these words, and does best with few and plain ones.
"""

import re
from collections.abc import Container
from dataclasses import dataclass

from deg.forms.value_types import type_from_label, without_format_hints
from deg.schema.keywords import Keywords

_NAME_WORDS = 6
_DESCRIPTION_LENGTH = 160

NUMBERING = re.compile(
    r"(?:(?i:page|part|section|step|line|item(?: number)?|question|box|row)s?:? "
    r"(?:\d+ ?[a-z]?|[IVX]+|[A-Z])\b[.:)]*"
    r"|\(?\d{1,2}(?:\.\d{1,2})*(?:\.? ?[a-zA-Z](?=[.)])|[a-z])?(?:[.)]+\*?|(?= [A-Z(]|$))"
    r"|\(?[a-z][.)](?= |$)|[A-Z][.)](?= |$)|[a-z](?= [A-Z]))\s*"
)
"""As in `3a.`, `(b)` or `Part II.`"""
_ASIDE = re.compile(r"\s*\([^()]*\)|\s*\[[^\[\]]*\]")
_ADVICE = re.compile(
    r"(?i)\s*\((?:optional|required|if|as|see|select|check|tick|please|complete|do not|no)\b[^)]*\)"
)
_ABBREVIATION = re.compile(r"(?i)(?:\b(?:e\.g|i\.e|u\.s|p\.o|mrs?|ms|dr|st|apt|ste|tel|vs))\.$")
_INSTRUCTION = re.compile(
    r"(?i)(?:please )?(?:see|note|caution|attention|do not|don.t|for (?:more|help|details|example)"
    r"|examples?|read|go to|skip|attach|refer|use|leave|be|otherwise|however|also|press|you"
    r"|this (?!is your)|add lines?|subtract|multiply|type or print|print or type"
    r"|print (?:clearly|legibly)|(?:check|select|tick|mark|choose) (?:only |just )?(?:one|all)"
    r"|(?:required|optional)(?: field)?(?=\.?$))\b"
)
_STATEMENT = re.compile(r"\b(?:is|are|must|can|cannot|will|may|should|does|do|has|have)\b")
_CLAUSE = re.compile(
    r"(?i),? (?:if|whose|who|that|(?:on |in |for )?which|where|when|unless|as shown|as it|as an?$"
    r"|from the|such as|including|or other)\b.*|\s[-–—]\s.*|;.*"
)
_COMMAND = re.compile(
    r"(?i)(?:if [^,]+, )?(?:please )?(?:(?=(?:where|what|when|who|how|which|the) )|this is (?=your)"
    r"|(?:check|tick|mark|select) (?:the |this )?(?:appropriate |applicable )?(?:box(?:es)?|here)"
    r" (?:for|if|to indicate) |indicates (?:that |if )?"
    r"|(?:enter|provide|list|select|choose|indicate|specify|describe|give|write|insert|tell us)"
    r" (?!(?:of|price)\b)|(?:state|print|type) (?=(?:the|your) |.* here\b))"
    r"(?:(?:the|your|their|an?|any) )?"
)
"""What comes before the thing that is asked for."""
PART_HINT = re.compile(
    r"(?i)(?:enter )?(?:the )?(?:(?:first|middle|next|second|third|last) "
    r"(?:\w+ )?(?:digits?|characters?|numbers)(?: of)?|(?:\w+ digit )?area code$|prefix$)"
)
"""Says which part of a number goes in a box."""
_FILLERS = frozenset(
    {"a", "an", "the", "your", "you", "their", "its", "s", "any", "please", "there", "i"}
)
_QUESTION_WORDS = frozenset(
    {
        "is",
        "are",
        "was",
        "were",
        "do",
        "does",
        "did",
        "has",
        "have",
        "what",
        "which",
        "just",
        "this",
    }
)
_LINKS = frozenset(
    {"of", "for", "in", "on", "to", "at", "by", "with", "and", "or", "as", "from", "within"}
)
_NO_SUBJECT = frozenset(
    {"information", "info", "detail", "details", "data", "particulars", "about", "the"}
    | {"you", "your", "full", "legal", "name"}
)
_VAGUE = re.compile(r"(?i)(?:other|specify|please specify|details?|number|explain|yes|no)")


@dataclass(frozen=True)
class Label:
    title: str = ""
    description: str = ""
    section: str = ""
    """The heading that a tool tip gives before the label."""

    @property
    def name(self) -> str:
        return name_of(self.title)


def field_from_label(text: str) -> tuple[str, Keywords]:
    """A property's name, which may not be unique, and its schema."""
    label = parse_label(text)
    return label.name or "field", described(label) | type_from_label(label.title, text)


def described(label: Label) -> Keywords:
    keywords = {"title": label.title} if label.title else {}
    if label.description and words_of(label.description) != words_of(label.title):
        keywords["description"] = label.description
    return keywords


def unique_name(name: str, taken: Container[str]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def parse_label(text: str) -> Label:
    """A printed label, which says what is wanted first and explains it after."""
    sentences = _naming_sentences(text)
    ends = (at for at, sentence in enumerate(sentences) if not sentence.endswith(":"))
    return _label(sentences, next(ends, len(sentences) - 1))


def parse_tool_tip(text: str, printed: str = "") -> Label:
    """A tool tip names its headings first. The printed label tells which sentence matters."""
    sentences = _naming_sentences(text)
    on_page = set(words_of(printed))

    def rank(at: int) -> tuple[bool, int]:
        words = set(words_of(_title(sentences[at])))
        return len(words & on_page) > 0.7 * len(words), at

    return _label(sentences, max(range(len(sentences)), key=rank, default=-1))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def spelled_out(name: str) -> str:
    """`S1_FamilyName[0]` gives `Family Name`. A name that a program made up gives nothing."""
    name = re.sub(r"\[\d+\]|#", "", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])", " ", name)
    made_up = r"(?i)text|field|check|box|radio|button|group|combo|list|dropdown|undefined|fill|pt"
    made_up += r"|txt|chk|cb|line|row|untitled|option|toggle|choice|control|cell|\w|\w*\d\w*"
    words = [word for word in re.findall(r"[^\W_]+", name) if not re.fullmatch(made_up, word)]
    return " ".join(words) if any(len(word) > 2 for word in words) else ""


def name_of(title: str) -> str:
    words = [word for word in words_of(title) if word not in _FILLERS] or words_of(title)
    if "?" in title:
        asked = [word for word in words if word not in _QUESTION_WORDS]
        words = asked if len(asked) > 1 or words[0] != "what" else words
    elif len(words) > 3 and words[-2] == "or":  # the first alternative stands for both
        words = words[:-2]
    if len(words) > _NAME_WORDS:
        words = [word for word in words if word not in _LINKS] or words
        last = [] if title.endswith("?") else words[_NAME_WORDS:][-1:]  # it tells siblings apart
        words = [*words[:_NAME_WORDS], *last]
    return "_".join(words)


def subject_of(heading: str) -> str:
    """What a section is about: `Part 2. Information about the employee` gives `employee`."""
    words = [word for word in parse_label(heading).title.split() if word.lower() not in _NO_SUBJECT]
    return " ".join(words) if 0 < len(words) <= 3 and words[-1].lower() not in _LINKS else ""


def tidy(text: str) -> str:
    """Without leaders, arrows and the spaces that make a screen reader spell out `Z I P`."""
    text = re.sub(r"_{2,}|(?:\s?[.…·]){3,}|[…▶►▸→*†☐□❑\ufffd]", " ", text[:2000])
    text = re.sub(r"_\d+$", "", text).replace("_", " ")
    text = re.sub(r"\b[A-Z](?: [A-Z]\b)+", lambda letters: letters[0].replace(" ", ""), text)
    return " ".join(text.replace("(s)", "").split())


def sentences_of(text: str) -> list[str]:
    """Each without its numbering. A colon ends one too."""
    sentences: list[str] = []
    for piece in re.split(r"(?<=[.?!:])\s+(?=[^a-z])|(?<=\.\))\s+(?=[A-Z])", tidy(text)):
        last = sentences[-1] if sentences else ""
        if last.count("(") > last.count(")") or _ABBREVIATION.search(last):
            sentences[-1] += f" {piece}"
        else:
            sentences.append(piece)
    return [bare for sentence in sentences if words_of(bare := unnumbered(sentence))]


def unnumbered(sentence: str) -> str:
    while found := NUMBERING.match(sentence):
        sentence = sentence[found.end() :]
    return sentence


def _naming_sentences(text: str) -> list[str]:
    text = re.sub(r"\b(?:Examples?|For example):.*", "", text)
    text = re.sub(r"^(?:Enter [a-z]+|Check the box[^:.]*): ", "", text)  # it names only the type
    sentences = [each for each in sentences_of(without_format_hints(text)) if _title(each)]
    naming = [each for each in sentences if not _is_instruction(each)]
    asking = [each for each in naming if _COMMAND.match(each) or each.endswith("?")]
    if asking:  # a long sentence beside a request only explains it
        naming = [each for each in naming if each in asking or len(_title(each).split()) <= 10]
    return naming or [each for each in sentences if not PART_HINT.match(each)][:1]


def _is_instruction(sentence: str) -> bool:
    bare = _ASIDE.sub("", sentence).strip()
    if bare.endswith("?"):
        return False
    if part := PART_HINT.match(bare.rstrip(".")):
        return not words_of(bare[part.end() :])
    if _COMMAND.match(bare) and not bare.startswith("The "):
        return False
    is_statement = _STATEMENT.search(_CLAUSE.sub("", bare)) or bare.startswith("If ")
    return bool(_INSTRUCTION.match(bare) or (is_statement and bare.endswith(".")))


def _label(sentences: list[str], at: int) -> Label:
    if at < 0:
        return Label()
    title, description = _title(sentences[at]), _description(sentences[at])
    before = _title(sentences[at - 1]) if at else ""
    if before and _VAGUE.fullmatch(title):
        asked = before if before.endswith("?") else f"{before}:"
        return Label(f"{asked} {title}", f"{asked} {description}")
    return Label(title, description, before)


def _without_command(sentence: str) -> str:
    found = _COMMAND.match(sentence)
    rest = sentence[found.end() :] if found else sentence
    return re.sub(r" (?:here|below)\b(?=\W*(?:\(|$))", "", rest)


def _title(sentence: str) -> str:
    title = _ASIDE.sub("", _ASIDE.sub("", _without_command(sentence))).strip(" .,:;-–$(")
    if not title.endswith("?"):
        shorter = re.sub(r"(?<=\w)( \w+)/\w.*\1$| of the person$", r"\1", _CLAUSE.sub("", title))
        title = shorter.rstrip(" ,") or title
    if title.isupper() and (" " in title or len(title) > 6):
        title = title.lower()
    return title[:1].upper() + title[1:] if words_of(title) else ""


def _description(sentence: str) -> str:
    """Without advice and conditions, whose words lead the model to the wrong place."""
    text = _ADVICE.sub("", _without_command(sentence)).strip(" .:")
    if len(text) > _DESCRIPTION_LENGTH:
        text = _ASIDE.sub("", text)
    if "(" not in text and not text.endswith("?") and not re.search(" (?:that|which) ", text):
        return _title(text)
    return text[:1].upper() + text[1:]
