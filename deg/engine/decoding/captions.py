"""A field whose label may be a caption. The models would take what is under it for its value."""

from deg.layout.text_layout import TextLayout
from deg.layout.words import agreement
from deg.schema.plan import Leaf
from deg.spans import Span

_NAMED = 0.5


def captioned_place(leaf: Leaf, layout: TextLayout) -> Span | None:
    """From the words above the caption that best names the field, to the end of its line."""
    named = {pair: agreement(leaf.label, layout[pair.label]) for pair in layout.captions}
    best = max(named, key=named.__getitem__, default=None)
    if best is None or named[best] < _NAMED:
        return None
    return best.value[0], layout.line_at(best.label[0]).span[1]
