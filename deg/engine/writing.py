"""Generated fields: the prompt, and the limits on what is written."""

import zlib
from collections.abc import Generator
from dataclasses import replace

from deg.api import FillOptions
from deg.api.response import Answer, Status
from deg.engine.answers import blank
from deg.engine.passages import as_prose, gather, most_alike
from deg.engine.slots import Slot
from deg.engine.study import Study
from deg.model.query import Query
from deg.model.writer import Written
from deg.schema.plan import Leaf
from deg.spans import Span

_PASSAGE_TOKENS = 440
_WRITTEN = "Written by a language model, not found in the document; its confidence is uncalibrated."


def _prompt(study: Study, query: Query, within: Span | None) -> str:
    spread = study.page.sentences[:: max(len(study.page.sentences) // 12, 1)]
    offsets = [0, *most_alike(study, query.text, 6), *(span[0] for span in spread)]
    text = as_prose(study, [within] if within else gather(study, offsets, _PASSAGE_TOKENS))
    wanted = query.description[:400] or f"the {query.subject}"
    if wanted.endswith("?"):
        return f"Answer the question about the text. Question: {wanted} Text: {text}"
    return f"Read the text and write this: {wanted.rstrip('.')}. Text: {text}"


def write(
    study: Study, slot: Slot, query: Query, options: FillOptions, within: Span | None
) -> Generator[Leaf, None, Answer]:
    """Yields the leaf after each token."""
    limit = slot.leaf.constraints.max_length
    # Each field has a stream of its own, so that adding a field changes no other.
    seed = (options.seed or 0) * 2**32 + zlib.crc32(ascii(slot.pointer).encode())
    written = Written("", 0.0, is_complete=False)
    for written in study.models.writer.write(
        _prompt(study, query, within), options.max_new_tokens, options.temperature, seed
    ):
        if limit is not None and len(written.text) > limit:
            break
        yield slot.leaf
    text, notes = written.text, [_WRITTEN]
    if limit is not None and len(text) > limit:
        text = text[: limit + 1].rpartition(" ")[0] or text[:limit]
        notes.append(f"Cut to the field's maxLength of {limit}.")
    elif not written.is_complete:
        notes.append(f"Stopped at max_new_tokens ({options.max_new_tokens}).")
    if not text:
        return blank(slot, Status.ABSENT if slot.leaf.may_be_absent else Status.MISSING, 0)
    if keyword := slot.leaf.constraints.rejects(text):
        notes.append(f'It does not meet the field\'s "{keyword}".')
    answer = blank(slot, Status.DOUBTFUL if keyword else Status.FILLED, written.likelihood)
    return replace(answer, value=text, notes=tuple(notes))
