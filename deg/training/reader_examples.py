"""One window of a case with its queries and their answers, and the reader's loss on it."""

import random
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from deg.engine.context.queries import queries_of
from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.model.embedder import Embedder
from deg.model.head import Channel
from deg.model.query import Query, Role
from deg.model.reader import MAX_OPTIONS
from deg.model.token_features import TokenFeatures
from deg.model.tokens import Tokens, Vocabulary, Window
from deg.parsers.scanner import Scanner
from deg.schema.plan import Array, Kind, Leaf, walk
from deg.spans import Span
from deg.training.alignment import Aligner, Alignment, Truth

_MOST_QUERIES = 22
_MOST_ABOUT_AN_EXCERPT = 6
_DESCRIPTIONS_DROPPED = 0.15


@dataclass(frozen=True)
class Target:
    query: Query
    places: list[Span] | None
    """Empty where the answer is absent; None where it is not known what shows it."""
    ignored: tuple[Span, ...] = ()
    """Other mentions of an item, which the loss leaves out."""
    options: tuple[int, ...] = ()


@dataclass(frozen=True)
class WindowExample:
    """Its targets' places count tokens of the window, with the last one included."""

    token_features: TokenFeatures
    targets: list[Target]


def window_example(
    case: Case, vocabulary: Vocabulary, embedder: Embedder, rng: random.Random
) -> WindowExample | None:
    request = case.request
    layout = TextLayout(request.context_text)
    scanner = Scanner(layout.text, request.options.conventions)
    tokens = Tokens(layout, vocabulary)
    targets = _targets(case, Aligner(case, layout, scanner).align())
    targets = [_in_tokens(target, tokens) for target in targets]
    windows = tokens.windows()
    holding = [w for w in windows for target in targets if _within(target, w).places]
    window = rng.choice(holding or windows)
    rng.shuffle(targets)
    if len(windows) > 1:
        targets = [_within(t, window) for t in targets if t.places is not None]
    if len(windows) > 2:
        targets = sorted(targets, key=lambda target: not target.places)[:_MOST_ABOUT_AN_EXCERPT]
    targets = [_augmented(target, rng) for target in targets[:_MOST_QUERIES]]
    if not targets:
        return None
    return WindowExample(TokenFeatures(tokens, window, scanner, embedder), targets)


def _targets(case: Case, found: Alignment) -> list[Target]:
    queries = queries_of(case.request.plan)
    targets = []
    for leaf, truth in found.leaves.items():
        if truth.leaf.kind is Kind.DECIDE:
            shown = truth.places or (None if truth.value is not None else [])
            targets.append(Target(queries[leaf], shown, options=_chosen([truth])))
        elif truth.places or truth.value is None:
            targets.append(Target(queries[leaf], truth.places))
    for array, rows in found.arrays.items():
        assert isinstance(array, Array)
        if array in found.unchecked:
            continue
        truths = [cell for row in rows for cell in row.cells]
        if array.is_multi_select:
            targets.append(Target(queries[array], None, options=_chosen(truths)))
            continue
        if not isinstance(array.item, Leaf) and all(row.anchor for row in rows):
            targets.append(Target(queries[array], [row.anchor for row in rows if row.anchor]))
        inner = (each for row in rows for items in row.lists.values() for each in items)
        truths += [cell for each in inner for cell in each.cells]
        for leaf in walk(array.item):
            if not isinstance(leaf, Leaf) or leaf.kind is not Kind.EXTRACT:
                continue
            cells = [cell for cell in truths if cell.leaf is leaf and cell.value is not None]
            if leaf not in found.unchecked and all(cell.chosen for cell in cells):
                others = [span for cell in cells for span in cell.places if leaf is array.item]
                places = [cell.chosen for cell in cells if cell.chosen]
                targets.append(Target(queries[leaf], places, tuple(others)))
    return [target for target in targets if len(target.query.options) <= MAX_OPTIONS]


def _chosen(truths: list[Truth]) -> tuple[int, ...]:
    return tuple(t.leaf.choices.index(t.value) for t in truths if t.value in t.leaf.choices)


def _in_tokens(target: Target, tokens: Tokens) -> Target:
    places = target.places and [tokens.covering(span) for span in target.places]
    return replace(target, places=places, ignored=tuple(map(tokens.covering, target.ignored)))


def _within(target: Target, window: Window) -> Target:
    """The target with only the places inside the window, counted from the window's start."""

    def moved(places: list[Span] | tuple[Span, ...]) -> list[Span]:
        start, stop = window.start, window.stop
        return [(a - start, b - start) for a, b in places if start <= a and b < stop]

    places = moved(target.places or [])
    options = target.options if places else ()
    return Target(target.query, places, tuple(moved(target.ignored)), options)


def _augmented(target: Target, rng: random.Random) -> Target:
    query = target.query
    if query.role <= Role.ITEM and rng.random() < _DESCRIPTIONS_DROPPED:
        query = replace(query, description="")
    order = list(range(len(query.options)))
    if query.options != ("yes", "no"):
        rng.shuffle(order)
    query = replace(query, options=tuple(query.options[old] for old in order))
    return replace(target, query=query, options=tuple(map(order.index, target.options)))


def losses(targets: list[Target], tokens: Tensor, options: Tensor) -> Tensor:
    """One loss for each target, given the head's two outputs."""
    wanted = torch.zeros_like(tokens)
    counted = torch.zeros_like(tokens)
    own = []
    for number, (target, scores) in enumerate(zip(targets, tokens.unbind(), strict=True)):
        role, loss = target.query.role, scores.new_zeros(())
        if target.places is not None:
            weight = 0.3 if role is Role.CHOICE else 1.0
            _fill_tags(target, wanted[number], counted[number], weight)
            if role in (Role.VALUE, Role.CHOICE):
                for channel in (Channel.START, Channel.END):
                    right = sorted({place[channel] for place in target.places})
                    loss = loss + 0.5 * weight * choice_loss(scores[:, channel], right)
        chosen = options[number, : len(target.query.options)]
        if role is Role.CHOICE:
            loss = loss + 1.5 * choice_loss(chosen, list(target.options))
        elif role is Role.CHOICES:
            right_ones = chosen.new_tensor([n in target.options for n in range(len(chosen))])
            loss = loss + 2 * binary_cross_entropy_with_logits(chosen, right_ones)
        own.append(loss)
    tagging = binary_cross_entropy_with_logits(tokens, wanted, counted, reduction="none")
    return torch.stack(own) + tagging.sum((1, 2))


def _fill_tags(target: Target, wanted: Tensor, counted: Tensor, weight: float) -> None:
    places = target.places or []
    weight *= 0.15 if target.query.role in (Role.VALUE, Role.CHOICE) else 0.4
    weight /= max(len(places), 1) ** 0.5
    length = sum(last - first + 1 for first, last in places) / max(len(places), 1)
    weights = counted.new_tensor([0, 0, weight, weight, weight / max(length, 2) ** 0.75])
    counted[:] = weights
    for first, last in target.ignored:
        counted[first : last + 1] = 0
    for first, last in places:
        counted[first : last + 1] = weights
        wanted[first, Channel.OPENS] = wanted[last, Channel.CLOSES] = 1
        wanted[first : last + 1, Channel.INSIDE] = 1


def choice_loss(log_odds: Tensor, right: list[int]) -> Tensor:
    """Minus the log probability of any right entry, or of none where there are no right ones."""
    total = pad(log_odds, (0, 1)).logsumexp(0)
    return total - log_odds[right].logsumexp(0) if right else total
