"""Printed options with no mark that could be read, as in `Smoker: Yes No` or a row of empty boxes.

The mark may be a circle or an underline. The models would take the first option for the answer.
"""

import re
from collections import defaultdict

from deg.engine.context.queries import option_words
from deg.engine.core.candidate_set import CandidateSet
from deg.layout.text_layout import TextLayout
from deg.layout.words import agreement
from deg.schema.plan import Leaf
from deg.spans import Span, overlap

_BETWEEN = r"(?:[ \t/|]+(?:or )?)"
_MOST_OPTIONS = 50
_LONGEST_LINE = 400
_NAMED = 0.5


def is_unticked(leaf: Leaf, ranked: CandidateSet, layout: TextLayout, region: Span) -> bool:
    """Whether the question that best names the field has several boxes, and all are empty."""
    if not ranked.null.get("null where it is left blank"):
        return False
    ticks = defaultdict(list)
    for choice in layout.structure.choices:
        if overlap(choice.question, region):
            ticks[agreement(leaf.label, layout[choice.question])].append(choice.is_ticked)
    best = max(ticks, default=0.0)
    return best >= _NAMED and len(ticks[best]) > 1 and not any(ticks[best])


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
