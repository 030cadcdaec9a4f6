"""A generated field's answer, whichever model writes it, and the limits on it."""

import zlib
from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace

from deg.api import FillOptions
from deg.api.response import Answer, Status
from deg.engine.core.absence import null_status
from deg.engine.core.answers import blank
from deg.engine.core.slots import Slot
from deg.model.writer import Written
from deg.schema.plan import Leaf

_WRITTEN = "Written by a language model, not found in the document; its confidence is uncalibrated."


def seed_of(slot: Slot, options: FillOptions) -> int:
    """Each field has a stream of its own, so that adding a field changes no other.

    Torch's generator keeps only the low 32 bits of a seed, so both parts are mixed into those.
    """
    return zlib.crc32(f"{options.seed or 0:x} {slot.pointer!a}".encode())


def answer_from(
    stream: Iterable[Written], slot: Slot, options: FillOptions, remarks: Sequence[str] = ()
) -> Generator[Leaf, None, Answer]:
    """Yields the leaf after each token."""
    limit = slot.leaf.constraints.max_length
    written = Written("", 0.0, is_complete=False)
    for written in stream:
        if limit is not None and len(written.text) > limit:
            break
        yield slot.leaf
    text, notes = written.text, [_WRITTEN, *remarks]
    if limit is not None and len(text) > limit:
        text = text[: limit + 1].rpartition(" ")[0] or text[:limit]
        notes.append(f"Cut to the field's maxLength of {limit}.")
    elif not written.is_complete:
        notes.append(f"Stopped at max_new_tokens ({options.max_new_tokens}).")
    if not text:
        return blank(slot, null_status(slot.leaf), 0)
    if keyword := slot.leaf.constraints.rejects(text):
        notes.append(f'It does not meet the field\'s "{keyword}".')
    answer = blank(slot, Status.DOUBTFUL if keyword else Status.FILLED, written.likelihood)
    return replace(answer, value=text, notes=tuple(notes))
