"""Features that tells like fields apart, such as a billing city and a shipping city."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from deg.engine.core.candidate_set import Features
from deg.layout.headers import cell_above
from deg.layout.text_layout import TextLayout
from deg.layout.words import located_stems, stems
from deg.model.query import Query, Role

_HEADING = re.compile(r"\W*[^\W\d][^:=\d]{0,40}\d?\W*")
_LINES_ABOVE = 10
_REACH = 200


def _roots(words: str) -> frozenset[str]:
    """Shorter than stems, so that "shipping" meets "Ship to"."""
    return frozenset(stem[:4] for stem in stems(words))


class Qualifiers:
    """For fields whose names end in the same word, whose other words stand nearest the span."""

    def __init__(self, layout: TextLayout, queries: Collection[Query]) -> None:
        self._layout = layout
        families: dict[str, set[Query]] = defaultdict(set)
        for query in queries:
            if query.role is Role.VALUE and query.name:
                families[query.name.split()[-1]].add(query)
        self._qualifiers: dict[Query, tuple[frozenset[str], frozenset[str]]] = {}
        for family in (each for each in families.values() if len(each) > 1):
            roots = [_roots(query.subject) for query in family]
            common, every = frozenset.intersection(*roots), frozenset.union(*roots)
            for query, own in zip(family, roots, strict=True):
                self._qualifiers[query] = own - common, every - own

    def features(self, query: Query, offset: int) -> Features:
        """Whose qualifier is the last before the offset on its line, and the nearest above it."""
        if query not in self._qualifiers:
            return {}
        layout, (own, others) = self._layout, self._qualifiers[query]
        start = max(layout.line_at(offset).span[0], offset - _REACH)
        places = {"beside": [layout.text[start:offset]], "under": self._headings(offset)}
        found = {}
        for where, texts in places.items():
            roots = (stem[:4] for text in texts for _, _, stem in located_stems(text)[::-1])
            if root := next((each for each in roots if each in own or each in others), None):
                found[f"twin: {where} {'its own' if root in own else 'another'} qualifier"] = 1.0
        return found

    def _headings(self, offset: int) -> Iterator[str]:
        """Upwards through its block, and one line further."""
        layout = self._layout
        cell, is_last = layout.cell_at(offset), False
        for line in layout.lines[max(cell.line - _LINES_ABOVE, 0) : cell.line][::-1]:
            over = line.cells[0] if len(line.cells) == 1 else cell_above(cell, line)
            if over and _HEADING.fullmatch(layout[over.span]):
                yield layout[over.span]
            if is_last and line.cells:
                return
            is_last = is_last or not (line.cells or line.is_rule)
