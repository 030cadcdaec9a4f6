"""A backbone's poll: the document is read once, and every field branches from there."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.backbone import prompts
from deg.engine.backbone.decisions import Decision
from deg.engine.backbone.lists import Entry, anchor_ballot, entries, key_leaf
from deg.engine.backbone.quotes import Question
from deg.engine.backbone.sitting import Sitting, Window
from deg.engine.backbone.spans import MODEL, Extraction, clipped
from deg.engine.ballot import Asked, Ballot
from deg.engine.choices import is_open
from deg.engine.places import RowPlace
from deg.engine.questions import queries_of
from deg.engine.slots import Slot
from deg.engine.written import answer_from, seed_of
from deg.layout.words import share, stems
from deg.model.causal.composing import compose
from deg.parsers.reading import Reading
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Problem, children, walk
from deg.spans import Span

_UNCALIBRATED = "This model has not been taught, so its confidence cannot be relied on."
_PARTIAL = "Written from the part of the document that seems to bear on it most."


class BackbonePoll:
    def __init__(self, sitting: Sitting, plan: FillPlan, is_calibrated: bool = False) -> None:
        self.doubt = None if is_calibrated else _UNCALIBRATED
        self._sitting = sitting
        self._outer = list(_outside_items(plan.root))
        self.page, self.scanner = sitting.page, sitting.scanner
        self.queries = queries_of(plan)
        self._extraction = Extraction(sitting, self.queries)
        scopes = [plan.root, *(node.item for node in walk(plan.root) if isinstance(node, Array))]
        self._fellows = {leaf: leaves for leaves in map(_extracted, scopes) for leaf in leaves}
        self.context_tokens = sum(window.tokens for window in sitting.windows)
        self.device = str(sitting.backbone.device)

    def warnings(self) -> Iterator[Problem]:
        by_reason = defaultdict(list)
        for number, reason in sorted(self._sitting.unseen.items()):
            by_reason[reason].append(str(number))
        for reason, numbers in by_reason.items():
            pages = f"page{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
            yield Problem(("context",), f"the model saw no picture of {pages}: {reason}")

    def read(self) -> Iterator[float]:
        """Where there are several windows, each is asked everything while its cache is at hand."""
        sitting, windows = self._sitting, self._sitting.windows
        asked = [node for node in self._outer if len(windows) > 1 or isinstance(node, Array)]
        for number, window in enumerate(windows):
            if len(windows) == 1 or not sitting.knows(("read", window)):
                for done in sitting.read(window, sitting.backbone.reader):
                    yield (number + done / (2 if asked else 1)) / len(windows)
                sitting.remember(("read", window), bool)
            for count, node in enumerate(asked):
                done = (number + 0.5 + count / len(asked) / 2) / len(windows)
                yield done
                yield from (done for _ in self._prepare(node, window))

    def _prepare(self, node: Node, window: Window) -> Iterator[Entry]:
        leaf = node.item if isinstance(node, Array) else node
        query = self.queries[node]
        if isinstance(leaf, Leaf) and leaf.kind is Kind.DECIDE:
            if leaf.choices and (is_open(leaf) or leaf is not node):
                Decision(self._sitting, leaf, query, None).odds(window)
        elif isinstance(node, Array):
            yield from self._entries(node, window, window.span, "")
        elif isinstance(node, Leaf) and node.kind is Kind.EXTRACT:
            self._extraction.quotes(self._from(node), window, None)

    def leaf(self, leaf: Leaf, place: RowPlace | None, also: Sequence[Reading] = ()) -> Ballot:
        if leaf.kind is Kind.DECIDE:
            return Decision(self._sitting, leaf, self.queries[leaf], place).ballots()[0]
        return self._extraction.value(self._from(leaf), place, also)

    def _from(self, leaf: Leaf) -> list[Leaf]:
        """The leaf, and those after it that are looked for in the same place."""
        fellows = self._fellows.get(leaf, [leaf])
        return fellows[fellows.index(leaf) :]

    def listing(self, array: Array, row: str) -> prompts.Prompt:
        key = None if isinstance(array.item, Leaf) else self.queries.get(key_leaf(array))
        return prompts.listing(self.queries[array], key, row)

    def _entries(self, array: Array, window: Window, region: Span, row: str) -> Iterator[Entry]:
        leaf, prompt = key_leaf(array), self.listing(array, row)
        if leaf.kind is Kind.EXTRACT:
            yield from entries(
                self._sitting, window, Question(prompt, leaf, region), array.min_items
            )

    def items(self, array: Array, region: Span, place: RowPlace | None) -> list[Ballot]:
        item, query = array.item, self.queries[array]
        if isinstance(item, Leaf) and item.kind is Kind.DECIDE:
            return Decision(self._sitting, item, query, place).ballots() if item.choices else []
        row, ballots = self.page[place.own] if place else "", []
        for window in self._sitting.within(region):
            for entry in self._entries(array, window, clipped(region, window), row):
                if isinstance(item, Leaf):
                    ballot = self._extraction.ballot(item, query, entry.odds)
                else:
                    ballot = anchor_ballot(self.page, entry)
                ballot.asked.append(Asked(MODEL, self.listing(array, row).question, (window.span,)))
                ballots.append(ballot)
        return sorted(ballots, key=lambda ballot: ballot.candidates[0].span or (0, 0))

    def write(
        self, slot: Slot, options: FillOptions, place: RowPlace | None
    ) -> Generator[Leaf, None, Answer]:
        sitting, query = self._sitting, self.queries[slot.leaf]
        if place:
            window = sitting.window_of(place.passage)
        else:
            wanted = stems(query.text)
            window = max(sitting.windows, key=lambda w: share(wanted, stems(self.page[w.span])))
        for _ in sitting.read(window, sitting.backbone.writer):
            yield slot.leaf
        prompt = prompts.writing(query, self.page[place.passage] if place else "")
        branch = sitting.prefix(window, sitting.backbone.writer).then(sitting.question_ids(prompt))
        stream = compose(
            branch,
            sitting.backbone.chat.stops,
            options.max_new_tokens,
            options.temperature,
            seed_of(slot, options),
        )
        notes = [_PARTIAL] * (len(sitting.windows) > 1 and not place)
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
