"""The read-once reader: RoBERTa encodes a window once, and every query attends to its states.

Context tokens attend only to the context; a query's tokens attend to themselves and the context.
So a further field costs a dozen tokens, and no field can change another's answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from deg.model.encoder import Encoder, LayerAdapter, Memory
from deg.model.head import Encoded, Head
from deg.model.query import Query, Role, Scores
from deg.model.token_features import TokenFeatures
from deg.model.tokens import BEGIN, END, Vocabulary
from deg.parsers.parsed_value import Form

MAX_OPTIONS = 12
"""How many options one query can hold."""

_WIDTH, _HEADS = 768, 12
_DEPTH = 9  # the top layers serve SQuAD's own head, and cost a quarter of the time
_FIRST_ADAPTED = 3
_TAPPED = (4, 8)
_RANK = 16
_CONTEXT_AT = 120  # queries take the positions just before this one, as in SQuAD
_QUERY_TOKENS = 28
_CHOICE_TOKENS = 46
_OPTION_TOKENS = 5


@dataclass(frozen=True)
class Context:
    """A window as RoBERTa read it."""

    token_features: TokenFeatures
    memories: list[Memory]
    states: Tensor


class Tuning(nn.Module):
    """The reader's trained weights."""

    def __init__(self) -> None:
        super().__init__()
        adapted = range(_FIRST_ADAPTED, _DEPTH)
        self.adapters = nn.ModuleDict({str(n): LayerAdapter(_WIDTH, _RANK) for n in adapted})
        self.head = Head(len(_TAPPED) * _WIDTH, len(adapted) * _HEADS)

    def adapter(self, layer: int) -> nn.Module | None:
        return self.adapters[str(layer)] if layer >= _FIRST_ADAPTED else None


class Reader:
    def __init__(self, encoder: Encoder, vocabulary: Vocabulary, tuning: Tuning) -> None:
        self._encoder, self._vocabulary, self.tuning = encoder, vocabulary, tuning

    def read(self, token_features: TokenFeatures) -> Context:
        ids = [BEGIN, END, *token_features.ids, END]
        x = self._encoder.embed(ids, [0, *range(_CONTEXT_AT, _CONTEXT_AT + len(ids) - 1)])
        memories, tapped = [], []
        for number in range(_DEPTH):
            x, (k, v), _ = self._encoder.layers[number](x, adapter=self.tuning.adapter(number))
            memories.append((k.contiguous(), v.contiguous()))  # as views they hold the queries too
            if number in _TAPPED:
                tapped.append(x[2:-1])
        return Context(token_features, memories, _squashed(tapped))

    def tokenize(self, query: Query) -> tuple[list[int], list[int]]:
        """A query's token ids, and the option (from 1) that each belongs to."""
        limit = _CHOICE_TOKENS if query.role >= Role.CHOICE else _QUERY_TOKENS
        ids = self._vocabulary.ids(f" {query.text}")[:limit] + self._vocabulary.ids("?")
        options = [0] * len(ids)
        for number, option in enumerate(query.options, 1):
            spelled = self._vocabulary.ids(f" {option}")[:_OPTION_TOKENS]
            ids += spelled + self._vocabulary.ids(",") * (number < len(query.options))
            options += [number] * (len(ids) - len(options))
        return ids, options

    def encode(self, context: Context, queries: Sequence[Query]) -> Encoded:
        device = self._encoder.device
        spelled = [self.tokenize(query) for query in queries]
        lengths = [len(ids) for ids, _ in spelled]
        x = self._encoder.embed(
            [token for ids, _ in spelled for token in ids],
            [place for length in lengths for place in range(_CONTEXT_AT - length, _CONTEXT_AT)],
        )
        mask = self._encoder.packing_mask(lengths)
        means = torch.block_diag(*(torch.full((1, n), 1 / n) for n in lengths)).to(x)
        tapped, attention = [], []
        for number, memory in enumerate(context.memories):
            adapter = self.tuning.adapter(number)
            x, _, to_memory = self._encoder.layers[number](x, mask, memory, adapter)
            if number >= _FIRST_ADAPTED:
                attention.append(means @ to_memory[..., 2:-1])
            if number in _TAPPED:
                tapped.append(x)

        def padded(rows: Sequence[Tensor], padding: int) -> Tensor:
            return nn.utils.rnn.pad_sequence(list(rows), True, padding).to(device)

        token_features = context.token_features
        return Encoded(
            context=context.states,
            meanings=torch.from_numpy(token_features.meanings).to(device),
            marks=torch.from_numpy(token_features.marks).to(device),
            words=_squashed(tapped),
            word_slots=padded(torch.arange(sum(lengths)).split(lengths), -1),
            word_options=padded([torch.tensor(options) for _, options in spelled], 0),
            query_meanings=torch.from_numpy(token_features.query_meanings(queries)).to(device),
            roles=torch.tensor([query.role for query in queries], device=device),
            forms=torch.tensor([list(Form).index(query.form) for query in queries], device=device),
            clues=torch.from_numpy(token_features.clues(queries)).to(device),
            attention=torch.log1p(torch.cat(attention).permute(1, 2, 0).float() * 200),
        )

    @torch.no_grad()
    def ask(self, context: Context, queries: Sequence[Query]) -> list[Scores]:
        tokens, options = self.tuning.head(self.encode(context, queries))
        return [
            Scores(scores.cpu().numpy(), chosen[: len(query.options)].cpu().numpy())
            for query, scores, chosen in zip(queries, tokens, options, strict=True)
        ]


def _squashed(states: list[Tensor]) -> Tensor:
    """A few of RoBERTa's dimensions are twenty times the rest, so all are squashed into ±1."""
    return torch.cat(states, 1).float().tanh()
