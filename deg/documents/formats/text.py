"""Plain text, Markdown, JSON and whatever else is read as it was saved."""

import json
import re
from dataclasses import replace

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.plaintext import read_plain_text

_ESCAPE = re.compile(r"\\\\|\\/|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")


def recognises(start: str, suffix: str) -> bool:
    return True


def read(data: bytes, context: ReadContext) -> Document:
    document = read_plain_text(context.name, data, context.encoding)
    context.check_length(len(document.text) // 12)  # the longest escape, of an emoji
    return replace(document, text=_unescaped(document.text))


def _unescaped(text: str) -> str:
    """JSON with its accents and slashes as characters, so that values are taken as they read."""
    if not text.lstrip().startswith(("{", "[")) or not _ESCAPE.search(text):
        return text
    if not _is_json(text):
        # In JSON Lines each line stands alone, so a broken one does not hold back the others.
        lines = text.split("\n")
        return "\n".join(_letters(line) if _is_json(line) else line for line in lines)
    return _letters(text)


def _is_json(text: str) -> bool:
    try:
        json.loads(text.strip("\x1a\x1e\ufeff"), strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _letters(text: str) -> str:
    return _ESCAPE.sub(lambda m: m[0] if m[0] == "\\\\" else str(json.loads(f'"{m[0]}"')), text)
