"""The reader's head: a small network that goes over the window once for each query.

RoBERTa's encoding of the document does not depend on the query. The head combines the two, at a
thousandth of the encoder's cost. Shapes: Q queries, T tokens, L query tokens, K options.
"""

from dataclasses import dataclass
from enum import IntEnum

import torch
from torch import Tensor, nn

from deg.model.embedder import WIDTH as MEANING
from deg.model.query import Role
from deg.model.token_features import CLUES, MARKS
from deg.parsers.parsed_value import Form

_WIDTH = 128
_MASKED = -30.0


class Channel(IntEnum):
    """The scores that each token gets, as log odds."""

    START = 0
    """Of the one answer starting here, against there being none."""
    END = 1
    OPENS = 2
    """Of some answer starting here, whatever the other tokens are."""
    CLOSES = 3
    INSIDE = 4


@dataclass(frozen=True)
class Encoded:
    """All that the head needs about a window and some queries."""

    context: Tensor  # [T, states]
    meanings: Tensor  # [T, MEANING]
    marks: Tensor  # [T, MARKS]
    words: Tensor  # [query tokens, states], packed
    word_slots: Tensor  # [Q, L], indexes into words; -1 pads
    word_options: Tensor  # [Q, L], the option that a word spells, from 1; else 0
    query_meanings: Tensor  # [Q, MEANING]
    roles: Tensor  # [Q]
    forms: Tensor  # [Q]
    clues: Tensor  # [Q, T, CLUES]
    attention: Tensor  # [Q, T, heads of the adapted layers]


def _mlp(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, outputs))


class Head(nn.Module):
    def __init__(self, states: int, heads: int) -> None:
        super().__init__()
        self.context = nn.Linear(states + MEANING, _WIDTH)
        self.marks = nn.Linear(MARKS, _WIDTH)
        self.words = nn.Linear(states, _WIDTH)
        self.meaning = nn.Linear(MEANING, _WIDTH)
        self.roles = nn.Embedding(len(Role), _WIDTH)
        self.forms = nn.Embedding(len(Form), _WIDTH)
        self.focus = nn.Linear(_WIDTH, 1)
        self.meet = nn.Linear(2 * _WIDTH + heads, _WIDTH)
        self.clues = nn.Linear(CLUES, _WIDTH)
        self.passes = nn.ModuleList(
            nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True) for _ in range(2)
        )
        self.rejoin = nn.Linear(2 * _WIDTH, _WIDTH)
        self.scores = _mlp(_WIDTH, len(Channel))
        self.null = _mlp(3 * _WIDTH, 2)
        self.options = _mlp(4 * _WIDTH, 1)
        with torch.no_grad():
            self.roles.weight *= 0.3
            self.forms.weight *= 0.3
            self.clues.weight *= 4
            self.get_parameter("scores.2.bias")[Channel.OPENS :] = -4

    def forward(self, x: Encoded, noise: torch.Generator | None = None) -> tuple[Tensor, Tensor]:
        """Token scores [Q, T, Channel], and option scores [Q, K] as log odds against none.

        Dropout is drawn from `noise`, where there is one.
        """

        def drop(states: Tensor, rate: float) -> Tensor:
            if noise is None:
                return states
            # One mask for all tokens of a sequence is cheaper, and suits an LSTM.
            shape = (*states.shape[:-2], 1 if states.dim() > 2 else len(states), states.shape[-1])
            kept = torch.rand(shape, generator=noise).to(states.device) > rate
            return states * (kept / (1 - rate))

        def norm(states: Tensor) -> Tensor:
            return nn.functional.layer_norm(states, (_WIDTH,))

        context = self.context(drop(torch.cat([x.context, x.meanings * 8], 1), 0.25))
        context = norm(context + self.marks(x.marks))
        words = norm(self.words(drop(x.words, 0.25)))[x.word_slots]
        padding = (x.word_slots < 0) * -1e4
        focus = (self.focus(words)[..., 0] + padding).softmax(1)
        query = (focus[..., None] * words).sum(1) + self.meaning(drop(x.query_meanings * 6, 0.25))
        query = norm(query + self.roles(x.roles) + self.forms(x.forms))

        aligned = (context @ words.mT * _WIDTH**-0.5 + padding[:, None]).softmax(2) @ words
        met = torch.cat([context * query[:, None], context * aligned, x.attention], 2)
        states = norm(0.5 * (context + query[:, None]) + self.meet(met) + self.clues(x.clues))
        states = states + 2 * self.passes[0](drop(states, 0.1))[0]
        summary = self.rejoin(torch.cat([states.amax(1) * 0.5, query], 1))
        states = norm(states + summary[:, None])
        states = states + 2 * self.passes[1](drop(states, 0.1))[0]

        scores = self.scores(states).masked_fill(x.marks[:, :1] == 0, _MASKED)
        pooled = (scores[..., Channel.INSIDE].softmax(1)[:, None] @ states)[:, 0]
        null = self.null(torch.cat([query, pooled, states.amax(1) * 0.5], 1))
        scores = scores - nn.functional.pad(null[:, :1].expand(-1, 2), (0, 3))[:, None]

        spelled = nn.functional.one_hot(x.word_options)[..., 1:].mT.to(words.dtype)
        options = spelled @ words / spelled.sum(2, keepdim=True).clamp(min=1)
        found = pooled[:, None].expand_as(options)
        parts = [options, found, options * found, options * query[:, None]]
        return scores, self.options(torch.cat(parts, 2))[..., 0] - null[:, 1:]
