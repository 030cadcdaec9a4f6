"""Decided leaves: the backbone scores each allowed value, and quotes the words for its choice."""

import math
import re

from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.prefix_cache import PrefixCache, TextWindow
from deg.engine.causal_lm.spans import MODEL, clipped, share_features
from deg.engine.core.candidate_set import (
    Candidate,
    CandidateSet,
    ModelCall,
    Task,
    log_softmax,
    scaled,
)
from deg.engine.core.row_regions import RowRegion
from deg.model.causal.copying import likely_copies
from deg.model.query import Query, Role
from deg.parsers.parsed_value import Form
from deg.schema.plan import Leaf
from deg.spans import Span


class ChoicePrompt:
    """One decided leaf or multi-select, in the whole document or in one array item."""

    def __init__(
        self, prefix_cache: PrefixCache, leaf: Leaf, query: Query, row: RowRegion | None
    ) -> None:
        self._prefix_cache, self._leaf, self._query, self._row = prefix_cache, leaf, query, row
        self._region = row.passage if row else (0, len(prefix_cache.layout.text))
        self._is_several = query.role is Role.CHOICES
        words = prefix_cache.layout[row.passage] if row else ""
        if self._is_several:
            self._prompt = prompts.selection(query, words)
            self._answers = [prompts.selected(option, True) for option in query.options]
        else:
            self._prompt = prompts.choice(query, words)
            self._answers = prompts.options(query, leaf.choices)
        self.windows = [prefix_cache.window_of(row.passage)] if row else prefix_cache.windows
        self.call = ModelCall(MODEL, self._prompt.question, tuple(w.span for w in self.windows))

    def odds(self, window: TextWindow) -> list[float]:
        """Each choice's log odds against null, or against its not applying."""
        key = "odds", window, self._prompt, tuple(self._answers)
        return self._prefix_cache.remember(key, lambda: self._weigh(window))

    def _weigh(self, window: TextWindow) -> list[float]:
        prefix_cache, prompt = self._prefix_cache, self._prompt
        if self._is_several:
            denials = [prompts.selected(option, False) for option in self._query.options]
            replies = [r for pair in zip(self._answers, denials, strict=True) for r in pair]
        else:
            replies = [*self._answers, prompts.NULL + prompts.CLOSE]
        # A reply is tokenized whole, as its lead's last token may run on into the answer.
        rows = [prefix_cache.lexicon.ids(prompt.lead + reply) for reply in replies]
        shared = 0
        while all(len(row) > shared + 1 and row[shared] == rows[0][shared] for row in rows):
            shared += 1
        ids = prefix_cache.question_ids(prompt) + rows[0][:shared]
        branch = prefix_cache.prefix(window).then(ids)
        scores = branch.weigh([row[shared:][: branch.room] for row in rows])
        if self._is_several:
            return [yes - no for yes, no in zip(scores[::2], scores[1::2], strict=True)]
        return [score - scores[-1] for score in scores[:-1]]

    def candidate_sets(self) -> list[CandidateSet]:
        """One candidate set, or for a multi-select one for each choice."""
        table = {window: self.odds(window) for window in self.windows}
        choices = range(len(self._answers))
        groups = [[n] for n in choices] if self._is_several else [list(choices)]
        shared = {
            "is boolean": self._query.form is Form.BOOLEAN,
            "is multi-select": self._is_several,
            "in a row": self._row is not None,
            "choices": math.log(len(choices)) / 2,
        }
        layout, values, sets = self._prefix_cache.layout, self._leaf.choices, []
        for group in groups:
            # The window that gives one of the group's choices the highest odds decides.
            window = max(table, key=lambda window: max(table[window][n] for n in group))
            odds = table[window]
            *shares, none = log_softmax([*(odds[n] for n in group), 0.0])
            mentions = {n: self._mention(n, window) for n in group}
            leader = max(group, key=odds.__getitem__)
            is_passed_over = self._is_several and odds[leader] < 0
            evidence = mentions[leader] or (None if is_passed_over else self._quote(leader, window))
            evidence = evidence or layout.sentence_at(clipped(self._region, window)[0])
            candidates = []
            for n, part in zip(group, shares, strict=True):
                features = share_features(part)
                features |= {"reader odds": scaled(odds[n]), "mentioned": bool(mentions[n])}
                candidates.append(Candidate(values[n], mentions[n] or evidence, features))
            null = share_features(none)
            sets.append(CandidateSet(Task.CHOICE, candidates, null, shared, asked=[self.call]))
        return sets

    def _mention(self, choice: int, window: TextWindow) -> Span | None:
        """Where the choice's own words stand, if they are long enough to be no accident."""
        words = self._query.options[choice]
        if self._query.form is Form.BOOLEAN or len(words.strip()) < 3:
            return None
        spaced = r"[\s_-]+".join(map(re.escape, words.split()))
        pattern = re.compile(rf"(?<!\w){spaced}(?!\w)", re.IGNORECASE)
        found = pattern.search(self._prefix_cache.layout.text, *clipped(self._region, window))
        return found.span() if found else None

    def _quote(self, choice: int, window: TextWindow) -> Span | None:
        prefix_cache, region = self._prefix_cache, clipped(self._region, window)
        lead = prompts.evidence(self._answers[choice])

        def work() -> Span | None:
            text = prefix_cache.quotable(region)
            copyable = text.anything(lambda span: any(map(str.isalnum, prefix_cache.layout[span])))
            (copies,) = likely_copies([(prefix_cache.ask(window, self._prompt, lead), copyable)])
            return text.span(copies[0].stretches[0]) if copies else None

        return prefix_cache.remember(("grounds", window, self._prompt, lead, region), work)
