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
_OF_A_NAME = {"first", "middle", "last"}
_TELLING = {"street", "zip"}
"""The parts by which the models tell one address from another."""
_NAME_ORDER = 0.85
"""The most that a divided name gets, as its parts may stand in another order."""


def align_parts(slots: Sequence[Slot], scorer: Scorer, ranker: Ranker) -> None:
    """Gives sibling slots the parts of the address or name that they point at."""
    groups: dict[tuple[str, bool], dict[Slot, list[str]]] = defaultdict(dict)
    for slot in slots:
        is_text = slot.leaf.kind is Kind.EXTRACT and slot.leaf.forms == (Form.STRING,)
        if is_text and not slot.fixed and not slot.place and slot.candidate_set.candidates:
            owner, wanted = _wanted(split_name(slot.leaf.name))
            if wanted:
                groups[owner, wanted[0] in _OF_A_NAME][slot] = wanted
    for (_, is_name), group in groups.items():
        if len(group) > 1:
            wholes = (_names if is_name else _addresses)(group, scorer.layout.text)
            has_unit = ["unit"] in group.values()
            for slot, wanted in group.items() if wholes else ():
                own = [*wanted, "unit"] if "street" in wanted and not has_unit else wanted
                slot.candidate_set = _with_parts(slot, own, wholes, scorer, ranker)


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


def _names(group: dict[Slot, list[str]], text: str) -> list[tuple[Parts, float]]:
    """A whole name that a part was given, unless the other parts were found elsewhere."""
    chosen = {slot: span for slot in group if (span := slot.span)}
    for slot, span in chosen.items():
        if (parts := person_at(text, span)) and all(overlap(span, x) for x in chosen.values()):
            return [(parts, min(_NAME_ORDER, _mass(slot.candidate_set, span)))]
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
