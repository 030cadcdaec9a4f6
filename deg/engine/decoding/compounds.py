"""Fields that are the parts of one address or one name, such as a city beside a street.

The models find the right address, but are unsure where its parts begin and end.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from deg.engine.context.candidates import valid_readings
from deg.engine.core.candidate_set import CandidateSet
from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import Slot
from deg.engine.ranking.ranker import Ranker
from deg.layout.text_layout import TextLayout
from deg.layout.words import split_name
from deg.parsers.parsed_value import Form
from deg.parsers.postal import Parts, address_at, person_at
from deg.schema.plan import Kind
from deg.spans import Span, overlap

_PART = re.compile(
    r"(?:(?P<street>street(?: address| number and name)?)|(?P<unit>apt|apartment|suite|unit)"
    r"|(?P<city>city(?: or town)?|town)|(?P<state>state|province)"
    r"|(?P<zip>(?:zip|postal|post) ?code|zip)|(?P<first>(?:first|given) name|forename)"
    r"|(?P<middle>middle name)|(?P<last>(?:last|family) name|surname))(?: and | |$)"
)
_WHOLE = re.compile(r"(?:(?P<address>address)|(?:full )?name)$")
_REGION = re.compile(r"(?:county|country)$")
_OF_A_NAME = {"first", "middle", "last"}
_TELLING = {"street", "zip"}
"""The parts by which the models tell one address from another."""
_UNSURE = 0.85
"""The most for a divided name, whose order may be another, or for a part of a sibling's value."""


def align_parts(slots: Sequence[Slot], scorer: Scorer, ranker: Ranker) -> None:
    """Gives sibling slots the parts of the address or name that they, or a sibling, point at."""
    texts = {
        slot: split_name(slot.leaf.name)
        for slot in slots
        if slot.leaf.kind is Kind.EXTRACT and slot.leaf.forms == (Form.STRING,) and not slot.place
    }
    groups: dict[tuple[str, bool], dict[Slot, list[str]]] = defaultdict(dict)
    for slot, name in texts.items():
        owner, wanted = _wanted(name)
        if wanted and not slot.fixed and slot.candidate_set.candidates:
            groups[owner, wanted[0] in _OF_A_NAME][slot] = wanted
    for (_, is_name), group in groups.items():
        wholes = _names(group, scorer.layout) if is_name else _addresses(group, scorer.layout.text)
        for slot, wanted in group.items():
            if "street" in wanted and ["unit"] not in group.values():
                wanted.append("unit")
            if wholes:
                slot.candidate_set = _with_parts(slot, wanted, wholes, scorer, ranker)
    for slot, name in texts.items():
        if not slot.fixed:
            _take_from_sibling(slot, name, texts, scorer, ranker)


def _take_from_sibling(
    slot: Slot, name: str, texts: dict[Slot, str], scorer: Scorer, ranker: Ranker
) -> None:
    """The models take a part for absent where another field has the whole address or name."""
    owner, wanted = _wanted(name)
    if region := _REGION.search(name):
        owner, wanted = name[: region.start()], ["region"]
    is_name, text = not _OF_A_NAME.isdisjoint(wanted), scorer.layout.text
    slot.whole = _sibling_with_whole(texts, owner, is_name) if wanted else None
    if slot.span or not (span := slot.whole and slot.whole.span):
        return
    parts = (person_at if is_name else address_at)(text, span)
    if parts and wanted[0] in parts:
        slot.candidate_set = _with_parts(slot, wanted, [(parts, _UNSURE)], scorer, ranker)
        return
    whole = text[slice(*span)]
    has_unparsed_parts = _extent(parts)[1] < span[1] - 1 if parts else re.search("[,\n]", whole)
    if has_unparsed_parts:
        slot.doubt = slot.doubt or f"It may be a part of “{whole}”."


def _sibling_with_whole(texts: dict[Slot, str], owner: str, is_name: bool) -> Slot | None:
    """A bare `city` may be a part of anybody's address."""
    for slot, name in texts.items():
        whole = _WHOLE.search(name)
        if whole and slot.span and bool(whole["address"]) != is_name and not _wanted(name)[1]:
            is_anybodys = not is_name and not owner and "mail" not in name
            if is_anybodys or name[: whole.start()] == owner:
                return slot
    return None


def _wanted(name: str) -> tuple[str, list[str]]:
    """`billing city and zip` gives `billing`, and the parts `city` and `zip`."""
    for start in (0, *(space.end() for space in re.finditer(" ", name))):
        found = list(_PART.finditer(name, start))
        if found and "".join(each[0] for each in found) == name[start:]:
            return name[:start], [str(each.lastgroup) for each in found]
    return name, []


def _extent(parts: Parts) -> Span:
    return min(start for start, _ in parts.values()), max(end for _, end in parts.values())


def _mass(candidate_set: CandidateSet, extent: Span) -> float:
    pairs = zip(candidate_set.candidates, candidate_set.probabilities, strict=False)
    return float(sum(p for each, p in pairs if each.span and overlap(each.span, extent)))


def _addresses(group: dict[Slot, list[str]], text: str) -> list[tuple[Parts, float]]:
    """Each with the probability that it is the one that is asked for."""
    telling = [slot for slot, wanted in group.items() if len(wanted) == 1 and wanted[0] in _TELLING]
    sets = [slot.candidate_set for slot in telling or group]
    spans = (each.span for slot in telling or group for each, _ in slot.prediction.ranked[:3])
    found = {_extent(parts): parts for span in spans if span and (parts := address_at(text, span))}
    return [(parts, sum(_mass(s, at) for s in sets) / len(sets)) for at, parts in found.items()]


def _names(group: dict[Slot, list[str]], layout: TextLayout) -> list[tuple[Parts, float]]:
    """A whole name that a part was given, unless it is labelled as a part or others are found."""
    chosen = {slot: span for slot in group if (span := slot.span)}
    for slot, span in chosen.items():
        is_alone = all(overlap(span, other) for other in chosen.values())
        is_labelled = len(group) == 1 and _PART.search(split_name(layout.label(span[0])))
        if is_alone and not is_labelled and (parts := person_at(layout.text, span)):
            return [(parts, min(_UNSURE, _mass(slot.candidate_set, span)))]
    return []


def _with_parts(
    slot: Slot, wanted: list[str], wholes: list[tuple[Parts, float]], scorer: Scorer, ranker: Ranker
) -> CandidateSet:
    """The wholes' probability goes to their parts, or to null where one lacks the part."""
    readings, lacking = {}, 0.0
    for parts, probability in wholes:
        own = {name: span for name, span in parts.items() if name in wanted}
        span = _extent(own) if own else None
        found = valid_readings(scorer, slot.leaf, span, [span]) if span else []
        if reading := next((each for each in found if span and each.span[0] == span[0]), None):
            readings[reading.span] = reading, probability
        elif own:
            return slot.candidate_set  # the part is there, but is not what the field allows
        else:
            lacking += probability
    offered = scorer.leaf(slot.leaf, None, [reading for reading, _ in readings.values()])
    ranked = ranker.rank(replace(offered, offsets=0.0))
    shares = ranked.probabilities
    for index, each in enumerate(ranked.candidates):
        if each.span and any(overlap(each.span, _extent(parts)) for parts, _ in wholes):
            shares[index] = 0.0
    shares *= max(1 - sum(p for _, p in wholes), 0.0) / (shares.sum() or 1)
    for index, each in enumerate(ranked.candidates):
        shares[index] += readings.pop(each.span)[1] if each.span in readings else 0.0
    shares[-2] += lacking
    return ranker.overrule(ranked, shares.tolist())
