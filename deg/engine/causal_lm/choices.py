"""Decided leaves: the backbone scores each allowed value, and quotes the words for its choice."""

import math
import re

from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.prefix_cache import PrefixCache, TextWindow
from deg.engine.causal_lm.spans import MODEL, clipped, opinion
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

    def odds(self, window: TextWindow) -> list[float]:
        """Each choice's log odds against null, or against its not applying."""
        key = "odds", window, self._prompt, tuple(self._answers)
        return self._prefix_cache.remember(key, lambda: self._weigh(window))

    def _weigh(self, window: TextWindow) -> list[float]:
        prefix_cache, prompt = self._prefix_cache, self._prompt
        if self._is_several:
            denials = [prompts.selected(option, False) for option in self._query.options]
            form_answers = [r for pair in zip(self._answers, denials, strict=True) for r in pair]
        else:
            form_answers = [*self._answers, prompts.NULL + prompts.CLOSE]
        # A reply is tokenized whole, as its lead's last token may run on into the answer.
        rows = [prefix_cache.lexicon.ids(prompt.lead + form_answer) for form_answer in form_answers]
        shared = 0
        while all(len(row) > shared + 1 and row[shared] == rows[0][shared] for row in rows):
            shared += 1
        branch = prefix_cache.prefix(window).then(
            prefix_cache.question_ids(prompt) + rows[0][:shared]
        )
        scores = branch.weigh([row[shared:][: branch.room] for row in rows])
        if self._is_several:
            return [yes - no for yes, no in zip(scores[::2], scores[1::2], strict=True)]
        return [score - scores[-1] for score in scores[:-1]]

    def candidate_sets(self) -> list[CandidateSet]:
        """One candidate set, or for a multi-select one for each choice."""
        table = {window: self.odds(window) for window in self.windows}
        choices = range(len(self._answers))
        # A choice is taken from the window that is surest that it says anything.
        clearest = max(table, key=lambda window: max(table[window]))
        best = [
            max(table, key=lambda w: table[w][n]) if self._is_several else clearest for n in choices
        ]
        groups = [[n] for n in choices] if self._is_several else [list(choices)]
        shared = {
            "is boolean": self._query.form is Form.BOOLEAN,
            "is multi-select": self._is_several,
            "in a row": self._row is not None,
            "choices": math.log(len(choices)) / 2,
        }
        asked = ModelCall(MODEL, self._prompt.question, tuple(window.span for window in table))
        candidate_sets = []
        for group in groups:
            window = best[group[0]]
            odds = table[window]
            *shares, none = log_softmax([*(odds[n] for n in group), 0.0])
            mentions = {n: self._mention(n, window) for n in group}
            leader = max(group, key=odds.__getitem__)
            is_passed_over = self._is_several and odds[leader] < 0
            grounds = mentions[leader] or (None if is_passed_over else self._quote(leader, window))
            grounds = grounds or self._prefix_cache.layout.sentence_at(
                clipped(self._region, window)[0]
            )
            candidates = [
                Candidate(
                    self._leaf.choices[n],
                    mentions[n] or grounds,
                    opinion(part)
                    | {"reader odds": scaled(odds[n]), "mentioned": bool(mentions[n])},
                )
                for n, part in zip(group, shares, strict=True)
            ]
            candidate_sets.append(
                CandidateSet(Task.CHOICE, candidates, opinion(none), shared, asked=[asked])
            )
        return candidate_sets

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
        lead = prompts.grounds(self._answers[choice])

        def work() -> Span | None:
            text = prefix_cache.quotable(region)
            copyable = text.anything(lambda span: any(map(str.isalnum, prefix_cache.layout[span])))
            (copies,) = likely_copies([(prefix_cache.ask(window, self._prompt, lead), copyable)])
            return text.span(copies[0].stretches[0]) if copies else None

        return prefix_cache.remember(("grounds", window, self._prompt, lead, region), work)
