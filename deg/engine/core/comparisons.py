"""Tables whose records are columns, as in a comparison of plans or of years."""

from deg.layout.grids import Column, Grid
from deg.layout.text_layout import TextLayout
from deg.layout.words import SUMS, agreement
from deg.schema.plan import Array, Leaf, walk
from deg.spans import Span, contains

_NAMED = 0.3


def comparisons(layout: TextLayout, array: Array, region: Span) -> list[Grid]:
    """The tables whose lines, and not whose headers, bear the names of the array's fields."""
    if isinstance(array.item, Leaf):
        return []
    names = [node.name for node in walk(array.item) if isinstance(node, Leaf)]

    def named(labels: list[Span]) -> int:
        matches = [
            (name, label)
            for name in names
            for label in labels
            if agreement(name, layout[label]) > _NAMED
        ]
        return min(len({name for name, _ in matches}), len({label for _, label in matches}))

    def is_comparison(grid: Grid) -> bool:
        down, across = named(grid.labels), named([column[0].value for column in grid.columns])
        is_a_sum = down == 1 and not named([s for s in grid.labels if not SUMS.search(layout[s])])
        # One field is what the tops give, and no line names that.
        return down > across and 2 * down >= len(names) - 1 and not is_a_sum

    return [grid for grid in layout.grids if contains(region, grid.span) and is_comparison(grid)]


def column_under(grids: list[Grid], anchor: Span) -> Column | None:
    """The column at whose top an anchor starts."""
    columns = (column for grid in grids for column in grid.columns)
    return next((c for c in columns if c[0].value[0] <= anchor[0] < c[0].value[1]), None)
