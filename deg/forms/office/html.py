"""The pieces of a preview, in the subset of HTML that Qt's text browser shows."""

from collections.abc import Callable, Iterable
from html import escape
from urllib.parse import quote

ColourOf = Callable[[str], str | None]
"""Gives the background of a field's place as `#rrggbb`, by the field's pointer."""

_PLACE_COLOUR = "#e8eefc"
_EMPTY_PLACE = "&nbsp;" * 12


def text_html(text: str) -> str:
    return escape(text).replace("\n", "<br>").replace("\t", "&nbsp;" * 4)


def place_html(pointer: str, text: str, colour_of: ColourOf) -> str:
    """A link whose name and target are the percent-encoded pointer."""
    target, colour = quote(pointer), escape(colour_of(pointer) or _PLACE_COLOUR)
    style = f"background-color: {colour}; color: #102a6b; text-decoration: none"
    shown = text_html(text) if text.strip() else _EMPTY_PLACE
    return f'<a name="{target}" href="{target}" style="{style}">{shown}</a>'


def table_html(rows: Iterable[str], width: str = "") -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    style = "border-collapse: collapse; border-color: #c4c4c4; border-style: solid"
    sized = f' width="{width}"' if width else ""
    return (
        f'<table border="1" cellspacing="0" cellpadding="3"{sized} style="{style}">{body}</table>'
    )


def page_html(body: str) -> str:
    return f'<html><body bgcolor="#ffffff" style="color: #1a1a1a">{body}</body></html>'
