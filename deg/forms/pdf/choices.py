"""Radio buttons and tick boxes, gathered into choices, multiple choices and yes-or-no fields."""

import re
from collections import defaultdict
from collections.abc import Iterator
from os.path import commonprefix

from deg.forms.labels import Label, parse_label, parse_tool_tip, spelled_out, tidy, words_of
from deg.forms.pdf.captions import PrintedPage
from deg.forms.pdf.controls import Control
from deg.forms.pdf.questions import Question, label_of
from deg.schema.keywords import Keywords

_ONE = re.compile(r"(?i)\b(?:only|check|select|tick|mark|choose) (?:just )?one\b(?! or more)")
_SEVERAL = re.compile(r"(?i)\ball (?:\w+ )?(?:that apply|applicable)|one or more")
_OPPOSITES = ({"yes", "no"}, {"male", "female"}, {"am", "pm"}, {"true", "false"})
_LISTED_UNDER = re.compile(r"(.*[:?)])\s+([^:?]+)")
"""A tool tip that gives a question and then one answer."""


def tick_questions(ticks: list[Control], pages: dict[int, PrintedPage]) -> Iterator[Question]:
    by_field = _grouped(ticks, [_field_key(each) for each in ticks])
    loose = [group[0] for group in by_field if len(group) == 1]
    with_tips = [each for each in loose if each.tool_tip]
    for group in by_field:
        if len(group) > 1:
            yield _choice(group, pages, is_one_field=True)
    for group in (
        *_grouped(with_tips, [_tip_key(each) for each in with_tips]),
        *_printed_groups([each for each in loose if not each.tool_tip]),
    ):
        question = _choice(group, pages, is_one_field=False) if len(group) > 1 else None
        if question is not None and (question.label.title or "enum" in question.keywords):
            yield question
        else:
            yield from map(_lone_tick, group)


def _field_key(tick: Control) -> object:
    """LiveCycle makes a choice of boxes that are named alike, as `c1[0]` and `c1[1]` are."""
    return re.sub(r"\[\d+\]$", "", tick.field_name) or tick


def _tip_key(tick: Control) -> object:
    if found := _LISTED_UNDER.fullmatch(tidy(tick.tool_tip)):
        return tick.rect.page, found[1]
    asked, answered = re.subn(r"(?i)(?:\b(?:select|check) )?\b(?:yes|no)\W*$", "", tick.tool_tip)
    return (tick.rect.page, asked) if answered else tick


def _grouped(ticks: list[Control], keys: list[object]) -> list[list[Control]]:
    groups: dict[object, list[Control]] = defaultdict(list)
    for tick, key in zip(ticks, keys, strict=True):
        groups[key].append(tick)
    return [sorted(group, key=_position) for group in groups.values()]


def _position(tick: Control) -> tuple[int, int, float]:
    return tick.rect.page, round(tick.rect.y / 6), tick.rect.left


def _printed_groups(ticks: list[Control]) -> list[list[Control]]:
    """Boxes on one line, or else one under another. A repeated label starts a new group."""
    groups: list[list[Control]] = []
    ordered = sorted(ticks, key=_position)
    for tick in ordered:
        is_alone = not any(
            each is not tick and each.rect.is_level_with(tick.rect) for each in ordered
        )
        last, rect = groups[-1][-1].rect if groups else None, tick.rect
        is_under = last is not None and abs(last.left - rect.left) < 3 and last.page == rect.page
        is_next = last is not None and (
            last.is_level_with(rect) or (is_alone and is_under and rect.top - last.bottom < 14)
        )
        if is_next and tick.caption not in [each.caption for each in groups[-1]]:
            groups[-1].append(tick)
        else:
            groups.append([tick])
    return groups


def _lone_tick(tick: Control) -> Question:
    label = label_of(tick.tool_tip, tick.caption, tick.name_words)
    return Question([tick], label, {"type": "boolean"}, tick.link)


def _choice(group: list[Control], pages: dict[int, PrintedPage], is_one_field: bool) -> Question:
    first = group[0]
    asked, answers = _split_tool_tips(group)
    names = _option_names(group, answers)
    page = pages.get(first.rect.page)
    caption = page.question_of(first.rect) if page else ""
    is_one_name = len({each.name_words for each in group}) == 1
    label = _question_label(asked, caption, first.name_words if is_one_name else "", names)
    options = dict(zip(names, (each.link for each in group), strict=True))
    spoken = {name.lower().replace(".", "") for name in names}
    wording = f"{first.tool_tip} {caption}"
    has_own_states = is_one_field and len({each.link["state"] for each in group}) == len(group)
    is_radio = is_one_field and len({each.field_name for each in group}) == 1
    is_exclusive = has_own_states or _ONE.search(wording) or any(x <= spoken for x in _OPPOSITES)
    keywords: Keywords = {"type": "string", "enum": names}
    if spoken == {"yes", "no"}:
        keywords = {"type": "boolean"}
    elif not is_radio and (not is_exclusive or _SEVERAL.search(wording)):
        keywords = {"type": "array", "items": keywords, "uniqueItems": True}
    return Question(group, label, keywords, {"options": options})


def _split_tool_tips(group: list[Control]) -> tuple[str, list[str]]:
    """What the group's tool tips ask, and each one's answer."""
    tips = [tidy(each.tool_tip) for each in group]
    if len(set(tips)) == 1:
        return tips[0], [""] * len(tips)
    shared = " ".join(commonprefix([tip.split() for tip in tips]))  # noqa: RUF071
    if len(words_of(shared)) > 1:
        return shared, [tip[len(shared) :] for tip in tips]
    # Only the first box's tool tip has the question, before its own answer.
    answer = parse_tool_tip(tips[0], group[0].caption).title
    start = tips[0].lower().rfind(answer.lower()) if answer else 0
    return tips[0][: max(start, 0)], [answer, *tips[1:]]


def _option_names(group: list[Control], answers: list[str]) -> list[str]:
    """From the first source that names each option differently."""
    from_tips = [parse_tool_tip(a, x.caption) for a, x in zip(answers, group, strict=True)]
    sources = (
        [re.sub(r"^An? (?=[a-z])", "", label.title) for label in from_tips],
        [_option_title(each.caption) for each in group],
        [each.state_words if not each.state_words.isdigit() else "" for each in group],
        [_option_title(x.caption) or spelled_out(x.state_words) or x.name_words for x in group],
        [label.description for label in from_tips],
        [tidy(each.caption) for each in group],
    )
    for names in sources:
        if all(names) and len(set(map(str.lower, names))) == len(names):
            return [name[0].upper() + name[1:] for name in names]
    return [f"{name or 'Option'} {at}" for at, name in enumerate(sources[3], 1)]


def _option_title(caption: str) -> str:
    description = parse_label(caption).description
    return re.sub(r"(?i)\s*\((?:please )?specify.*", "", description)


def _question_label(asked: str, caption: str, name_words: str, names: list[str]) -> Label:
    label = label_of(asked, caption, name_words)
    only_options = set(words_of(label.title)) <= {"or", *words_of(" ".join(names))}
    is_unfinished = re.search(r"\b(?:is|are|an?|the|select)$", label.title.lower())
    if (only_options or is_unfinished) and name_words:
        return Label(parse_label(name_words).title, "", label.section)
    if (
        not label.title
        and len(names) <= 3
        and any(x <= set(map(str.lower, names)) for x in _OPPOSITES)
    ):
        return Label(" or ".join(names).capitalize())
    return label
