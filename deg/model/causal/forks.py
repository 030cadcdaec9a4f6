"""Taking one way on from a branch, and learning in the same pass how likely another was."""

from collections.abc import Sequence
from dataclasses import dataclass

from deg.model.causal.branches import Branch


@dataclass(frozen=True)
class Fork:
    before: list[int]
    taken: str
    other: str


def take(branch: Branch, forks: Sequence[Fork]) -> list[tuple[Branch, float, float]]:
    """Each fork's branch after `taken`, and the log probabilities of its ways where they part."""
    lexicon = branch.network.lexicon
    ways = [
        [fork.before + lexicon.ids(text) for text in (fork.taken, fork.other)] for fork in forks
    ]
    partings = [_parting(*pair) for pair in ways]
    keep = max(len(ids) - at + 1 for (ids, _), at in zip(ways, partings, strict=True))
    onward = branch.then_each([ids for ids, _ in ways], keep)
    found = []
    for pair, at, further in zip(ways, partings, onward, strict=True):
        scores = further.scores[at - len(pair[0]) - 1] if at else branch.scores[-1]
        spelled = [lexicon.spell(ids[at:]) for ids in pair]
        # A vocabulary has many tokens that go the same way, such as `"]`, `"],` and `"]}`.
        alike = (lexicon.starting_with(data[: _parting(*spelled) + 1]).tolist() for data in spelled)
        taken, other = (
            min(float(scores[sorted({ids[at], *tokens})].logsumexp(0)), 0.0)
            for ids, tokens in zip(pair, alike, strict=True)
        )
        found.append((further, taken, other))
    return found


def _parting(one: Sequence[int], other: Sequence[int]) -> int:
    """The first place where they differ, or else the last that both have."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)) - 1)
