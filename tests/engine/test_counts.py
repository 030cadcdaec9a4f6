import pytest

from deg.api import ArrayDecode
from deg.engine.decoding.counts import choose_anchors, count_distribution


def test_the_count_follows_from_the_anchors():
    assert count_distribution([0.5, 0.5]).tolist() == [0.25, 0.5, 0.25]


@pytest.mark.parametrize(
    ("probabilities", "decode", "chosen"),
    [
        ([0.9, 0.45, 0.4, 0.3], "threshold", [0]),
        ([0.9, 0.45, 0.4, 0.3], "hybrid", [0]),
        ([0.9, 0.45, 0.4, 0.3], "count_peaks", [0, 1]),
        ([0.3, 0.45, 0.4], "threshold", []),
        ([0.3, 0.45, 0.4], "hybrid", [1]),
        ([0.01, 0.02], "hybrid", []),
        ([], "count_peaks", []),
        ([0.9] * 200 + [0.02] * 400, "count_peaks", [*range(200)]),
        ([0.9] + [0.02] * 400, "count_peaks", [0]),
    ],
)
def test_decoding(probabilities, decode, chosen):
    assert choose_anchors(probabilities, ArrayDecode(decode)) == chosen


def test_min_items_takes_the_next_best_but_invents_none():
    assert choose_anchors([0.1, 0.9, 0.2], ArrayDecode.THRESHOLD, at_least=2) == [1, 2]
    assert choose_anchors([0.1], ArrayDecode.THRESHOLD, at_least=3) == [0]
