"""The members of a labelled list, such as "Sizes: S, M and L", stand or fall together."""

import math
import re
from collections.abc import Sequence

from deg.engine.ballot import Ballot, Contest

_SEPARATOR = re.compile(r"[,;]? (?:and|or) |[,;] ")
_MEMBER = r"[^,;:\n]{1,40}"
_SUREST = 0.9
_ENUMERATION = re.compile(rf": +({_MEMBER}(?:[,;] {_MEMBER}){{1,60}})$", re.MULTILINE)


def even_out(ballots: Sequence[Ballot], text: str) -> None:
    """Where most members are likely items, raise the others to the chance of the best.

    Each was ranked alone, and the reader's scores fade along a list of short values.
    """
    placed = {b.leader.span: b for b in ballots if b.contest is Contest.SPAN}
    for listed in _ENUMERATION.finditer(text) if len(placed) > 2 else ():
        start, end = listed.start(1), listed.start(1) + len(listed[1].rstrip(". \r"))
        edges = [at for gap in _SEPARATOR.finditer(text, start, end) for at in gap.span()]
        spans = list(zip([start, *edges[1::2]], [*edges[::2], end], strict=True))
        members = [placed[span] for span in spans if span in placed]
        if 2 * sum(member.presence > 0.5 for member in members) <= len(spans):
            continue
        shared = min(max(member.presence for member in members), _SUREST)
        for member in members:
            if 0 < member.presence < shared:
                member.logits[-2] -= _log_odds(shared) - _log_odds(member.presence)


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))
