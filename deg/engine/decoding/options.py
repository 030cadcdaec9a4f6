"""Options that are printed side by side with no mark that could be read, as in `Smoker: Yes No`.

The mark may be a circle or an underline. The models would take the first option for the answer.
"""

import re

from deg.engine.context.queries import option_words
from deg.engine.core.candidate_set import CandidateSet
from deg.layout.text_layout import TextLayout
from deg.schema.plan import Leaf
from deg.spans import overlap

_BETWEEN = r"(?:[ \t/|]+(?:or )?)"
_MOST_OPTIONS = 50
_LONGEST_LINE = 400


def is_unmarked(leaf: Leaf, ranked: CandidateSet, layout: TextLayout) -> bool:
    """Whether the words for its best choice are on a line that ends in several options."""
    if not ranked.candidates or not (span := ranked.leader.span):
        return False
    line = layout.line_at(span[1] - 1).span
    is_boxed = any(overlap(line, choice.option) for choice in layout.structure.choices)
    if is_boxed or layout.cell_at(span[0]).header:
        return False
    words = option_words(leaf)[:_MOST_OPTIONS]
    words += ("y", "n") if {"yes", "no"} <= {each.lower() for each in words} else ()
    option = "|".join(map(re.escape, words))
    pair = rf"(?i)(?<!\w)({option}){_BETWEEN}(?!\1(?!\w))(?:{option})[^\w\n]{{0,4}}$"
    return re.search(pair, layout[line][-_LONGEST_LINE:]) is not None
