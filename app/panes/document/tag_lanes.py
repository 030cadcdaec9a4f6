"""Where tags go above a line of text, so that none covers another. Units are pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

GAP = 3.0
_GRIP = 16.0
"""How much of a tag must lie over its highlight for the two to be seen as one."""


@dataclass(frozen=True)
class TagRequest:
    left: float
    right: float
    """The ends of the highlight."""
    width: float
    """Of the tag."""


@dataclass(frozen=True)
class TagPosition:
    x: float
    lane: int
    """0 is next to the text."""


def place_tags(requests: Sequence[TagRequest], limit: float) -> list[TagPosition]:
    """Tags slide sideways while they stay over their highlights, and only then go up a lane."""
    reaches = [_reach(request, limit) for request in requests]
    lanes: list[list[int]] = []
    tightest: list[float] = []  # for each lane, its first free x if all in it slide fully left
    for index in sorted(range(len(requests)), key=lambda index: requests[index].left):
        low, high = reaches[index]
        lane = next((lane for lane, free in enumerate(tightest) if free <= high), len(lanes))
        if lane == len(lanes):
            lanes.append([])
            tightest.append(0)
        lanes[lane].append(index)
        tightest[lane] = max(low, tightest[lane]) + requests[index].width + GAP

    places: dict[int, TagPosition] = {}
    for lane, members in enumerate(lanes):
        wanted, free = [], 0.0
        for index in members:
            low, high = reaches[index]
            wanted.append(min(max(requests[index].left, low, free), high))
            free = wanted[-1] + requests[index].width + GAP
        taken = float("inf")
        for index, x in zip(reversed(members), reversed(wanted), strict=True):
            taken = min(x, taken - GAP - requests[index].width)
            places[index] = TagPosition(taken, lane)
    return [places[index] for index in range(len(requests))]


def _reach(request: TagRequest, limit: float) -> tuple[float, float]:
    """The least and the greatest x that a tag may have."""
    grip = min(_GRIP, request.right - request.left)
    high = max(0.0, min(request.right - grip, limit - request.width))
    return min(high, max(0.0, request.left + grip - request.width)), high
