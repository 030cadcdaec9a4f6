"""One HTML file with every document's highlights. It has no script, and loads nothing."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from deg.api.response import Status
from deg.exchange.batch import ExportBatch, has_answers, readable_pointer
from deg.exchange.money import currency_of
from deg.exchange.output import OutputFiles
from deg.exchange.wording import as_text
from deg.project import Review, ReviewedField, State
from deg.wording import counted, percent

# The window's palette, which colour-blind people can tell apart.
_HUES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6554c8", "#b5a900")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2126; background: #fff;
  max-width: 1280px; margin: 0 auto; padding: 24px; }
h1 { font-size: 24px; margin: 0 0 4px; }
h2 { font-size: 18px; margin: 0 0 8px; overflow-wrap: anywhere; }
h3 { font-size: 14px; margin: 8px 0 4px; overflow-wrap: anywhere; }
a { color: inherit; }
small, th, .quiet { color: #5b6470; font-weight: normal; }
nav ol { columns: 22em; margin: 16px 0; }
section { border-top: 1px solid #d5d9de; margin-top: 24px; padding-top: 16px; }
.pair { display: flex; gap: 24px; align-items: flex-start; }
.pair > div { flex: 1 1 0; min-width: 0; }
pre { font: 13px/1.8 ui-monospace, Consolas, monospace; white-space: pre-wrap; margin: 0;
  overflow-wrap: anywhere; background: #f7f8fa; border-radius: 6px; padding: 12px; }
mark { color: inherit; border-bottom: 2px solid; padding: 1px 0; }
mark.open { border-bottom-style: dashed; }
:target { scroll-margin-top: 4em; }
span:target + mark { outline: 2px solid #1d2126; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { text-align: left; vertical-align: top; padding: 3px 8px;
  border-bottom: 1px solid #e8eaed; }
td.value { white-space: pre-wrap; overflow-wrap: anywhere; }
td.state { white-space: nowrap; }
tr.open { background: #fff6dd; }
i { display: inline-block; width: 9px; height: 9px; margin-right: 6px; border: 1px solid; }
@media (max-width: 760px) { .pair { display: block; } }
@media print { mark, tr, i { print-color-adjust: exact; } h2 { break-after: avoid; } }
""" + "".join(f".c{n} {{ background: {h}38; border-color: {h}; }}\n" for n, h in enumerate(_HUES))


def write_html(batch: ExportBatch, output: OutputFiles) -> None:
    hues = {leaf.path: index % len(_HUES) for index, leaf in enumerate(batch.plan.leaves)}
    contents, sections = [], []
    for review in batch:
        link = f'<a href="#d{review.document}">{_escaped(review.name or "Untitled")}</a>'
        contents.append(f"<li>{link} <small>{_status_words(review)}</small></li>")
        sections.append(_section(review, hues))
    title, summary = _escaped(batch.project.title), batch.summary
    said = " ".join([f"{counted(summary.documents, 'document')}.", *summary.sentences()])
    with output.text() as out:
        out.write(
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{title}</title><style>{_STYLE}</style></head><body>\n"
            f"<h1>{title}</h1><p>{said}</p>\n<nav><ol>{''.join(contents)}</ol></nav>\n"
        )
        out.writelines(sections)
        out.write("</body></html>\n")


def _escaped(text: str) -> str:
    return html.escape(_UNPRINTABLE.sub("\ufffd", text))


def _status_words(review: Review) -> str:
    left = f"{len(review.pending):,} to review" if review.is_filled and review.pending else ""
    return ", ".join(filter(None, [review.status.value.replace("to review", ""), left]))


def _section(review: Review, hues: dict[str, int]) -> str:
    said = review.failure or (review.stale and f"{review.stale} has changed since this was filled.")
    rows = "".join(_rows(review, hues)) if has_answers(review) else ""
    table = f"<table><tr><th>Field</th><th>Value</th><th>Review</th></tr>\n{rows}</table>"
    return (
        f'<section id="d{review.document}"><h2>{_escaped(review.name or "Untitled")} '
        f"<small>{_status_words(review)}</small></h2>{f'<p>{_escaped(said)}</p>' if said else ''}\n"
        f'<div class="pair"><div>{"".join(_texts(review, hues))}</div>\n'
        f"<div>{table if rows else ''}</div></div></section>\n"
    )


def _texts(review: Review, hues: dict[str, int]) -> Iterator[str]:
    """A group has one for each of its documents."""
    for name, source in review.sources.items() or [("", review)]:
        yield f"<h3>{_escaped(name)}</h3>" if review.sources else ""
        yield f"<pre>\n{''.join(_highlighted(review, source, hues))}</pre>"


def _highlighted(review: Review, source: Review, hues: dict[str, int]) -> Iterator[str]:
    """Where spans overlap, the shortest gives the colour, and the tip names them all."""
    starts: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
    cuts = {0, len(source.text)}
    for number, (pointer, answer) in enumerate(review.answers.items()):
        if answer.span and review.source_of(answer) is source:
            starts[answer.span[0]].append((answer.span[1], number, pointer))
            cuts.update(answer.span)
    active: list[tuple[int, int, str]] = []
    for start, end in pairwise(sorted(cuts)):
        yield from (f'<span id="d{review.document}f{n}"></span>' for _, n, _ in starts[start])
        active = [each for each in (*active, *starts[start]) if each[0] > start]
        words = _escaped(source.text[start:end])
        if not active:
            yield words
            continue
        named = sorted((at for *_, at in active), key=lambda p: len(review.answers[p].text or ""))
        top, tip = review.fields[named[0]], ", ".join(readable_pointer(review, at) for at in named)
        classes = f"c{hues[top.leaf.path]}{' open' * top.needs_review}"
        yield f'<mark class="{classes}" title="{_escaped(tip)}">{words}</mark>'


def _rows(review: Review, hues: dict[str, int]) -> Iterator[str]:
    numbers = {pointer: number for number, pointer in enumerate(review.fields)}
    for pointer, entry in review.entries.items():
        name = _escaped(readable_pointer(review, pointer))
        if isinstance(entry, ReviewedField):
            value, confidence = _value(entry), entry.answer.confidence
            if currency := currency_of(review, pointer):
                value += f" {_escaped(currency)}"
            if entry.answer.source:
                value += f"<br><small>{_escaped(entry.answer.source)}</small>"
            if entry.answer.span:
                name = f'<a href="#d{review.document}f{numbers[pointer]}">{name}</a>'
            name = f'<i class="c{hues[entry.leaf.path]}"></i>{name}'
        else:
            value = f'<span class="quiet">{counted(len(entry.rows), "row")}</span>'
            confidence = entry.confidence
        state = "to review" if entry.needs_review else entry.state.value
        if entry.suggestion and entry.state in (State.MODEL, State.ACCEPTED):
            state += f" <small>{_escaped(percent(confidence))}</small>"
        flag = f"<br><small>{_escaped(entry.flag)}</small>" if entry.flag else ""
        yield (
            f'<tr class="{"open" * entry.needs_review}"><td>{name}</td>'
            f'<td class="value">{value}{flag}</td><td class="state">{state}</td></tr>\n'
        )


def _value(field: ReviewedField) -> str:
    answer = field.answer
    if answer.value is not None:
        return _escaped(as_text(answer.value))
    if answer.status is Status.UNPARSED:
        return f'<span class="quiet">“{_escaped(answer.text or "")}” could not be read</span>'
    words = "not found" if field.suggestion or field.annotation else "not filled"
    return f'<span class="quiet">{words}</span>'
