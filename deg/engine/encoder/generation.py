"""Generated fields, as the default model is asked for them."""

from collections.abc import Generator, Iterator

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.context.document import EncodedDocument
from deg.engine.core.generated import answer_from, seed_of
from deg.engine.core.slots import Slot
from deg.model.query import Query
from deg.model.writer import Writer, Written
from deg.schema.plan import Leaf
from deg.spans import Span

_PASSAGE_TOKENS = 440


def _prompt(document: EncodedDocument, query: Query, within: Span | None) -> str:
    spread = document.layout.sentences[:: max(len(document.layout.sentences) // 12, 1)]
    offsets = [0, *document.passages.most_alike(query.text, 6), *(span[0] for span in spread)]
    shown = [within] if within else document.passages.gather(offsets, _PASSAGE_TOKENS)
    text = document.passages.as_prose(shown)
    wanted = query.description[:400] or f"the {query.subject}"
    if wanted.endswith("?"):
        return f"Answer the question about the text. Question: {wanted} Text: {text}"
    return f"Read the text and write this: {wanted.rstrip('.')}. Text: {text}"


def write(
    document: EncodedDocument,
    slot: Slot,
    query: Query,
    options: FillOptions,
    within: Span | None,
    writer: Writer | None = None,
) -> Generator[Leaf, None, Answer]:
    """Yields the leaf after each token. A greedy answer is written only once for a document."""
    chosen, prompt = writer or document.models.writer, _prompt(document, query, within)
    key = chosen, prompt, options.max_new_tokens, slot.leaf.constraints.max_length
    if not options.temperature and key in document.written:
        return (yield from answer_from(document.written[key], slot, options))
    last: list[Written] = []

    def stream() -> Iterator[Written]:
        seed = seed_of(slot, options)
        for written in chosen.write(prompt, options.max_new_tokens, options.temperature, seed):
            last[:] = [written]
            yield written

    answer = yield from answer_from(stream(), slot, options)
    if not options.temperature:
        document.written[key] = last
    return answer
