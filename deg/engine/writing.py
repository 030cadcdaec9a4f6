"""Generated fields, as the default model is asked for them."""

from collections.abc import Generator, Iterator

from deg.api import FillOptions
from deg.api.response import Answer
from deg.engine.slots import Slot
from deg.engine.study import Study
from deg.engine.written import answer_from, seed_of
from deg.model.query import Query
from deg.model.writer import Writer, Written
from deg.schema.plan import Leaf
from deg.spans import Span

_PASSAGE_TOKENS = 440


def _prompt(study: Study, query: Query, within: Span | None) -> str:
    spread = study.page.sentences[:: max(len(study.page.sentences) // 12, 1)]
    offsets = [0, *study.passages.most_alike(query.text, 6), *(span[0] for span in spread)]
    shown = [within] if within else study.passages.gather(offsets, _PASSAGE_TOKENS)
    text = study.passages.as_prose(shown)
    wanted = query.description[:400] or f"the {query.subject}"
    if wanted.endswith("?"):
        return f"Answer the question about the text. Question: {wanted} Text: {text}"
    return f"Read the text and write this: {wanted.rstrip('.')}. Text: {text}"


def write(
    study: Study,
    slot: Slot,
    query: Query,
    options: FillOptions,
    within: Span | None,
    writer: Writer | None = None,
) -> Generator[Leaf, None, Answer]:
    """Yields the leaf after each token. A greedy answer is written only once for a study."""
    chosen, prompt = writer or study.models.writer, _prompt(study, query, within)
    key = chosen, prompt, options.max_new_tokens, slot.leaf.constraints.max_length
    if not options.temperature and key in study.written:
        return (yield from answer_from(study.written[key], slot, options))
    last: list[Written] = []

    def stream() -> Iterator[Written]:
        seed = seed_of(slot, options)
        for written in chosen.write(prompt, options.max_new_tokens, options.temperature, seed):
            last[:] = [written]
            yield written

    answer = yield from answer_from(stream(), slot, options)
    if not options.temperature:
        study.written[key] = last
    return answer
