"""Unconstrained generation from a branch."""

import math
from collections.abc import Collection, Iterator

import torch

from deg.model.causal.branches import Branch
from deg.model.writer import Written, sample


def compose(
    branch: Branch, stops: Collection[int], max_tokens: int, temperature: float, seed: int
) -> Iterator[Written]:
    """The reply so far, after each token. It holds no control token."""
    lexicon, generator = branch.network.lexicon, torch.Generator().manual_seed(seed % 2**63)
    allowed = lexicon.is_ordinary.clone()
    allowed[list(stops)] = True
    data, log_likelihood = b"", 0.0
    for count in range(1, min(max_tokens, branch.room) + 1):
        scores = branch.scores[-1].double().masked_fill(~allowed, -math.inf)
        token = sample(scores, temperature, generator)
        log_likelihood += float(scores[token])
        data += b"" if token in stops else lexicon.spell([token])
        text = data.decode(errors="ignore").strip()
        yield Written(text, math.exp(log_likelihood / count), token in stops)
        if token in stops:
            return
        branch = branch.then([token])
