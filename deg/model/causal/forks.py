"""Continues a branch with one text, and scores an alternative text in the same pass."""

from collections.abc import Sequence
from dataclasses import dataclass

from deg.model.causal.branches import Branch


@dataclass(frozen=True)
class Fork:
    before: list[int]
    taken: str
    other: str


def take(branch: Branch, forks: Sequence[Fork]) -> list[tuple[Branch, float, float]]:
    """Each fork's branch after `taken`, and both texts' log probabilities where they differ."""
    lexicon = branch.network.lexicon
    pairs = [
        [fork.before + lexicon.ids(text) for text in (fork.taken, fork.other)] for fork in forks
    ]
    splits = [_first_difference(*pair) for pair in pairs]
    keep = max(len(ids) - at + 1 for (ids, _), at in zip(pairs, splits, strict=True))
    continued = branch.then_each([ids for ids, _ in pairs], keep)
    found = []
    for pair, at, after in zip(pairs, splits, continued, strict=True):
        scores = after.scores[at - len(pair[0]) - 1] if at else branch.scores[-1]
        spelled = [lexicon.spell(ids[at:]) for ids in pair]
        # A vocabulary has many tokens that start alike, such as `"]`, `"],` and `"]}`.
        end = _first_difference(*spelled) + 1
        alike = (lexicon.starting_with(data[:end]).tolist() for data in spelled)
        taken, other = (
            min(float(scores[sorted({ids[at], *tokens})].logsumexp(0)), 0.0)
            for ids, tokens in zip(pair, alike, strict=True)
        )
        found.append((after, taken, other))
    return found


def _first_difference(one: Sequence[int], other: Sequence[int]) -> int:
    """The first place where they differ, or else the last that both have."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)) - 1)
