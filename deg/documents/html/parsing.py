"""From a page's bytes to its elements."""

import re
from collections import Counter

from lxml import etree

_FORMATTING = re.compile(rb"<(/?)(font|span|b|i|u|em|strong|small|big|a)(?=[\s>])", re.IGNORECASE)
_MOST_UNCLOSED = 50


def parse(data: bytes) -> etree._Element | None:
    """Raises `RecursionError` where elements are nested too deeply to be read whole."""
    try:
        return _parsed(data)
    except RecursionError:
        return _parsed(_with_formatting_closed(data))


def _parsed(data: bytes) -> etree._Element | None:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(data, parser) if data.strip() else None
    if any("depth" in error.message for error in parser.error_log):
        raise RecursionError  # the parser drops whatever follows
    return root


def _with_formatting_closed(data: bytes) -> bytes:
    """Old pages never close their <font> tags, so that each is a level deeper than the last."""
    unclosed = Counter[bytes]()

    def closed(tag: re.Match[bytes]) -> bytes:
        name = tag[2].lower()
        if not tag[1] and unclosed[name] >= _MOST_UNCLOSED:
            return b"</" + name + b">" + tag[0]
        unclosed[name] = max(0, unclosed[name] + (-1 if tag[1] else 1))
        return tag[0]

    return _FORMATTING.sub(closed, data)
