"""Cheap facts about each token of a window, which the reader's head takes beside RoBERTa's states.

`marks` describe a token alone, and `clues` how it matches one query. The weights use these names.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

import numpy as np

from deg.layout.words import located_stems, stems
from deg.model.embedder import WIDTH, Embedder, Floats
from deg.model.query import Query
from deg.model.tokens import Tokens, Window
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner

MARKS = 16
CLUES = 16

_PHRASE = re.compile(r"(?:[^\n|.;,]|[.,](?=\S)){1,300}")
_TYPED = (Form.NUMBER, Form.DATE, Form.TIME)


class TokenFeatures:
    """One window of a document, with all that can be known of it before any query."""

    def __init__(
        self, tokens: Tokens, window: Window, scanner: Scanner, embedder: Embedder
    ) -> None:
        self.tokens, self.window = tokens, window
        self.ids = tokens.ids[window.start : window.stop]
        self._scanner, self._embedder = scanner, embedder
        self._typed: dict[Form, Floats] = {}
        spans = tokens.view_spans[window.start : window.stop]
        text = tokens.view.text[spans[0][0] : spans[-1][1]]
        last_characters = [max(end - 1 - spans[0][0], 0) for _, end in spans]
        self._stems = self._stems_at(text, last_characters)
        counts = Counter(self._stems)
        self._rarity = 1 / np.array([counts[stem] for stem in self._stems])
        self.meanings, self._phrases = self._meanings_at(text, last_characters)
        self.marks = self._marks()

    @staticmethod
    def _stems_at(text: str, places: list[int]) -> list[str]:
        found = [""] * len(text)
        for start, end, stem in located_stems(text):
            found[start:end] = [stem] * (end - start)
        return [found[place] for place in places]

    def _meanings_at(self, text: str, places: list[int]) -> tuple[Floats, Floats]:
        """Each token's MiniLM vector, and that of the phrase around it."""
        phrases = list(_PHRASE.finditer(text))
        vectors = [np.zeros(WIDTH, np.float32)]
        word_at, phrase_at = np.zeros((2, len(text)), np.int64)
        embeddings = self._embedder.embed([phrase[0] for phrase in phrases])
        for phrase, embedding in zip(phrases, embeddings, strict=True):
            phrase_at[phrase.start() : phrase.end()] = len(vectors)
            vectors.append(embedding.whole)
            for (start, end), vector in zip(embedding.offsets, embedding.tokens, strict=True):
                word_at[phrase.start() + start : phrase.start() + end] = len(vectors)
                vectors.append(vector)
        table = np.array(vectors)
        return table[word_at[places]], table[phrase_at[places]]

    def typed(self, form: Form) -> Floats:
        """[T, 3]: whether a token is in, starts and ends a reading of the form."""
        if form not in self._typed:
            flags = np.zeros((len(self.ids), 3), np.float32)
            spans = self.tokens.spans[self.window.start : self.window.stop]
            readings = self._scanner.scan(form)
            low = spans[:, 0].min(where=spans[:, 0] >= 0, initial=len(self.tokens.layout.text))
            begin = bisect_left(readings, low, key=lambda reading: reading.span[0])
            for reading in readings[begin:]:
                first, last = (at - self.window.start for at in self.tokens.covering(reading.span))
                if first >= len(flags):
                    break
                if first >= 0 and last < len(flags):
                    weight = 0.4 if reading.fragment else 1.0
                    for where in (np.s_[first : last + 1, 0], np.s_[first, 1], np.s_[last, 2]):
                        flags[where] = np.maximum(flags[where], weight)
            self._typed[form] = flags
        return self._typed[form]

    def _marks(self) -> Floats:
        layout = self.tokens.layout
        marks = np.zeros((len(self.ids), MARKS), np.float32)
        spans = self.tokens.spans[self.window.start : self.window.stop].tolist()
        for row, (start, end) in zip(marks, spans, strict=True):
            if start < 0:
                continue
            cell, line, word = layout.cell_at(start), layout.line_at(start), layout.text[start:end]
            row[:13] = (
                1,
                start == cell.span[0],
                end == cell.span[1],
                cell.header is not None,
                line.is_header,
                len(line.cells) > 1,
                word.isupper(),
                word[0].isupper(),
                word.isdigit(),
                layout.text[start - 1 : start].isalnum() and word[0].isalnum(),
                layout.text[end : end + 1].isalnum() and word[-1].isalnum(),
                1 / (1 + cell.line),
                start / len(layout.text),
            )
        marks[:, 13:] = np.stack([self.typed(form)[:, 0] for form in _TYPED], 1)
        return marks

    def clues(self, queries: Sequence[Query]) -> Floats:
        """[len(queries), T, CLUES]"""
        return np.stack([self._clues(query) for query in queries])

    def _clues(self, query: Query) -> Floats:
        parts = [query.name, query.description, query.parent, ", ".join(query.options)]
        wholes = self._embedder.phrases(parts)
        columns = [self.meanings @ wholes.T * 2, self._phrases @ wholes.T * 2]
        matches = [[stem in wanted for stem in self._stems] for wanted in map(stems, parts)]
        columns += [np.array(matches).T, (np.any(matches[:2], 0) * self._rarity)[:, None]]
        return np.concatenate([*columns, self.typed(query.form)], 1, dtype=np.float32)

    def query_meanings(self, queries: Sequence[Query]) -> Floats:
        """[len(queries), WIDTH]; also embeds in one pass all that `clues` will ask for."""
        parts = [(q.name, q.description, q.parent, ", ".join(q.options)) for q in queries]
        vectors = self._embedder.phrases([text for texts in parts for text in texts])
        summed: Floats = vectors.reshape(len(queries), 4, WIDTH)[:, :2].sum(1)
        return summed
