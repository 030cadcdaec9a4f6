"""The direction of each character in a line, for text without explicit direction marks."""

import re
import unicodedata
from typing import TypeVar

Run = TypeVar("Run")

_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%"}


def levels_of(line: str) -> list[int]:
    """Unicode's embedding levels: an odd one runs from right to left."""
    kinds = "".join(_CLASSES.get(unicodedata.bidirectional(char), " ") for char in line)
    if "R" not in kinds:
        return [0] * len(line)
    base = re.findall("[LR]", kinds)[0]
    kinds = re.sub("%*9+(?:,9+)*%*", lambda number: "9" * len(number[0]), kinds)
    kinds = re.sub("[,%]", " ", kinds)
    kinds = re.sub(
        f"{'(?:^|L)' if base == 'L' else 'L'}[ 9]*", lambda m: m[0].replace("9", "L"), kinds
    )
    kinds = re.sub("(?<=L) +(?=L)", lambda gap: "L" * len(gap[0]), kinds)
    kinds = re.sub("(?<=[R9]) +(?=[R9])", lambda gap: "R" * len(gap[0]), kinds)
    level = {"R": 1, "9": 2, "L": 0 if base == "L" else 2}
    return [level[base if kind == " " else kind] for kind in kinds]


def in_visual_order(runs: list[tuple[int, Run]]) -> list[Run]:
    """Each run comes with its level."""
    for least in (2, 1):
        ordered: list[tuple[int, Run]] = []
        start = 0
        for run in runs:
            if run[0] >= least:
                ordered.insert(start, run)
            else:
                ordered.append(run)
                start = len(ordered)
        runs = ordered
    return [run for _, run in runs]
