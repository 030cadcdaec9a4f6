"""A backbone's scorer: the document is read once, and every field branches from there."""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.choices import ChoicePrompt
from deg.engine.causal_lm.lists import ListedItem, entries, key_leaf, row_candidate
from deg.engine.causal_lm.prefix_cache import PrefixCache, TextWindow
from deg.engine.causal_lm.quotes import QuoteRequest
from deg.engine.causal_lm.spans import MODEL, Extraction, clipped
from deg.engine.context.queries import queries_of
from deg.engine.core.candidate_set import CandidateSet, ModelCall
from deg.engine.core.generated import answer_from, seed_of
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.slots import Slot, is_open
from deg.layout.words import share, stems
from deg.model.causal.composing import compose
from deg.model.query import Query
from deg.parsers.parsed_value import ParsedValue
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Problem, children, walk
from deg.spans import Span

_UNCALIBRATED = "This model has not been taught, so its confidence cannot be relied on."
_PARTIAL = "Written from the part of the document that seems to bear on it most."


class CausalLMScorer:
    def __init__(
        self,
        prefix_cache: PrefixCache,
        plan: FillPlan,
        is_calibrated: bool = False,
        only: Collection[Node] | None = None,
    ) -> None:
        """`only` is all that will be asked about, if that is not the whole plan."""
        wanted = set(walk(plan.root) if only is None else only)
        self.doubt = None if is_calibrated else _UNCALIBRATED
        self._prefix_cache = prefix_cache
        self._outer = [node for node in _outside_items(plan.root) if node in wanted]
        self.layout, self.scanner = prefix_cache.layout, prefix_cache.scanner
        self.queries = queries_of(plan)
        self._extraction = Extraction(prefix_cache, self.queries)
        scopes = [plan.root, *(node.item for node in walk(plan.root) if isinstance(node, Array))]
        batches = ([leaf for leaf in _extracted(scope) if leaf in wanted] for scope in scopes)
        self._scopes = {leaf: leaves for leaves in batches for leaf in leaves}
        self.context_tokens = sum(window.tokens for window in prefix_cache.windows)
        self.device = str(prefix_cache.backbone.device)

    def warnings(self) -> Iterator[Problem]:
        by_reason = defaultdict(list)
        for number, reason in sorted(self._prefix_cache.unseen.items()):
            by_reason[reason].append(str(number))
        for reason, numbers in by_reason.items():
            pages = f"page{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
            yield Problem(("context",), f"the model saw no picture of {pages}: {reason}")

    def closeness(self, query: Query, labels: Sequence[str]) -> list[float]:
        return [share(stems(label), stems(query.text)) for label in labels]

    def read(self) -> Iterator[float]:
        """Where there are several windows, each is asked every field while it is cached."""
        prefix_cache, windows = self._prefix_cache, self._prefix_cache.windows
        asked = [node for node in self._outer if len(windows) > 1 or isinstance(node, Array)]
        for number, window in enumerate(windows):
            if len(windows) == 1 or not prefix_cache.knows(("read", window)):
                for done in prefix_cache.read(window, prefix_cache.backbone.reader):
                    yield (number + done / (2 if asked else 1)) / len(windows)
                prefix_cache.remember(("read", window), bool)
            for count, node in enumerate(asked):
                done = (number + 0.5 + count / len(asked) / 2) / len(windows)
                yield done
                yield from (done for _ in self._prepare(node, window))

    def _prepare(self, node: Node, window: TextWindow) -> Iterator[ListedItem]:
        leaf = node.item if isinstance(node, Array) else node
        if isinstance(leaf, Leaf) and leaf.kind is Kind.DECIDE:
            if leaf.choices and (is_open(leaf) or leaf is not node):
                self.choice(leaf, node, None).odds(window)
        elif isinstance(node, Array):
            yield from self._entries(node, window, window.span, "")
        elif isinstance(node, Leaf) and node.kind is Kind.EXTRACT:
            self._extraction.quotes(self._batch(node), window, None)

    def leaf(
        self, leaf: Leaf, place: RowRegion | None, also: Sequence[ParsedValue] = ()
    ) -> CandidateSet:
        if leaf.kind is Kind.DECIDE:
            return self.choice(leaf, leaf, place).candidate_sets()[0]
        return self._extraction.value(self._batch(leaf), place, also)

    def choice(self, leaf: Leaf, node: Node, place: RowRegion | None) -> ChoicePrompt:
        """`node` is the leaf itself, or its multi-select."""
        return ChoicePrompt(self._prefix_cache, leaf, self.queries[node], place)

    def _batch(self, leaf: Leaf) -> list[Leaf]:
        """The leaf, and those after it that are looked for in the same place."""
        leaves = self._scopes.get(leaf, [leaf])
        return leaves[leaves.index(leaf) :]

    def listing(self, array: Array, row: str) -> prompts.Prompt:
        key = None if isinstance(array.item, Leaf) else self.queries.get(key_leaf(array))
        return prompts.listing(self.queries[array], key, row)

    def _entries(
        self, array: Array, window: TextWindow, region: Span, row: str
    ) -> Iterator[ListedItem]:
        leaf, prompt = key_leaf(array), self.listing(array, row)
        if leaf.kind is Kind.EXTRACT:
            question = QuoteRequest(prompt, leaf, region)
            yield from entries(self._prefix_cache, window, question, array.min_items)

    def items(self, array: Array, region: Span, place: RowRegion | None) -> list[CandidateSet]:
        item, query = array.item, self.queries[array]
        if isinstance(item, Leaf) and item.kind is Kind.DECIDE:
            return self.choice(item, array, place).candidate_sets() if item.choices else []
        row, sets = self.layout[place.own] if place else "", []
        question = self.listing(array, row).question
        for window in self._prefix_cache.within(region):
            for entry in self._entries(array, window, clipped(region, window), row):
                if isinstance(item, Leaf):
                    candidate_set = self._extraction.candidate_set(item, query, entry.odds)
                else:
                    candidate_set = row_candidate(self.layout, entry)
                candidate_set.asked.append(ModelCall(MODEL, question, (window.span,)))
                sets.append(candidate_set)
        return sorted(sets, key=lambda each: each.candidates[0].span or (0, 0))

    def wanted(self, array: Array, rows: Sequence[Span]) -> Iterable[float]:
        """Even odds: teaching does not calibrate this. An untaught one has a doubt already."""
        return [1.0 if self.doubt else 0.5] * len(rows)

    def write(
        self, slot: Slot, options: FillOptions, place: RowRegion | None
    ) -> Generator[Leaf, None, Answer]:
        prefix_cache, query = self._prefix_cache, self.queries[slot.leaf]
        backbone, windows = prefix_cache.backbone, prefix_cache.windows
        if place:
            window = prefix_cache.window_of(place.passage)
        else:
            wanted = stems(query.text)
            window = max(windows, key=lambda w: share(wanted, stems(self.layout[w.span])))
        for _ in prefix_cache.read(window, backbone.writer):
            yield slot.leaf
        prompt = prompts.writing(query, self.layout[place.passage] if place else "")
        branch = prefix_cache.prefix(window, backbone.writer)
        branch = branch.then(prefix_cache.question_ids(prompt))
        stops, seed = backbone.chat.stops, seed_of(slot, options)
        stream = compose(branch, stops, options.max_new_tokens, options.temperature, seed)
        notes = [_PARTIAL] * (len(windows) > 1 and not place)
        if branch.room < options.max_new_tokens:
            notes.append(f"The model had room for only {branch.room} tokens of it.")
        return (yield from answer_from(stream, slot, options, notes))


def _outside_items(node: Node) -> Iterator[Node]:
    """The leaves and arrays that are asked of the whole document."""
    if isinstance(node, Leaf | Array):
        yield node
    else:
        for below in children(node):
            yield from _outside_items(below)


def _extracted(node: Node) -> list[Leaf]:
    return [n for n in _outside_items(node) if isinstance(n, Leaf) and n.kind is Kind.EXTRACT]
