"""Exports as JSON: plain, with evidence, and for doccano and LangExtract."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from deg.exchange.batch import ExportBatch, document_keys, has_answers, value_keys
from deg.exchange.money import currency_of
from deg.exchange.output import OutputFiles
from deg.exchange.wording import as_text, labels, to_json
from deg.project import Review
from deg.schema.plan import Kind

EVIDENCE_VERSION = 1

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def write_json(batch: ExportBatch, output: OutputFiles) -> None:
    with output.text() as out:
        write_array(out, map(_plain, batch), indent=2)
        out.write("\n")


def write_jsonl(batch: ExportBatch, output: OutputFiles) -> None:
    _write_lines(output, map(_plain, batch))


def write_evidence(batch: ExportBatch, output: OutputFiles) -> None:
    settings = batch.project.settings
    opening = {
        "version": EVIDENCE_VERSION,
        "schema": batch.plan.schema,
        "options": settings.options.to_dict(),
        "threshold": settings.threshold,
    }
    with output.text() as out:
        out.write(f'{to_json(opening)[:-1]}, "documents": ')
        write_array(out, (_evidence(batch, review) for review in batch))
        out.write(f', "summary": {to_json(batch.summary.to_dict())}}}\n')


def write_doccano(batch: ExportBatch, output: OutputFiles) -> None:
    names = labels(batch.plan)

    def record(review: Review) -> dict[str, Any]:
        astral = [found.start() for found in _ASTRAL.finditer(review.text)]
        spans = {
            # Its editor counts UTF-16 units.
            (*(end + bisect_left(astral, end) for end in answer.span), names[answer.field])
            for answer in review.answers.values()
            if answer.span and answer.kind is Kind.EXTRACT
        }
        keys = document_keys(review) | batch.group_keys(review)
        return {"text": review.text, "label": sorted(spans)} | keys

    _write_lines(output, map(record, batch))


def write_langextract(batch: ExportBatch, output: OutputFiles) -> None:
    names = labels(batch.plan)

    def extractions(review: Review) -> Iterator[dict[str, Any]]:
        group = batch.group_keys(review)
        for pointer, field in review.fields.items():
            answer, span = field.answer, field.answer.span
            currency = currency_of(review, pointer)
            if span or answer.value is not None:
                yield {
                    "extraction_class": names[answer.field],
                    "extraction_text": answer.text if span else as_text(answer.value),
                    "char_interval": span and {"start_pos": span[0], "end_pos": span[1]},
                    "alignment_status": span and "match_exact",
                    # Its loader takes no other key, and only strings in here.
                    "attributes": {
                        "pointer": pointer,
                        "value": as_text(answer.value),
                        "confidence": str(answer.confidence),
                        "review": "needed" if field.needs_review else field.state.value,
                        **({"currency": currency} if currency else {}),
                        **group,
                    },
                }

    records = (
        {"text": r.text, "document_id": f"{r.document}:{r.name}", "extractions": [*extractions(r)]}
        for r in batch
    )
    _write_lines(output, records)


def write_array(out: TextIO, records: Iterable[object], indent: int | None = None) -> None:
    """A record at a time, so that a large project is never in memory whole."""
    out.write("[")
    for index, record in enumerate(records):
        out.write("," * bool(index) + "\n" + textwrap.indent(to_json(record, indent), "  "))
    out.write("\n]")


def _write_lines(output: OutputFiles, records: Iterable[object]) -> None:
    with output.text() as out:
        out.writelines(f"{to_json(record)}\n" for record in records)


def _plain(review: Review) -> dict[str, Any]:
    result = review.result if has_answers(review) else None
    return {"file": review.name, "result": result} | document_keys(review) | value_keys(review)


def _evidence(batch: ExportBatch, review: Review) -> dict[str, Any]:
    response = None
    if has_answers(review):
        with batch.project.store.reading():  # so that the two are of one moment
            review = batch.project.review(review.document)
            response = batch.project.placed_response(review.document).to_dict()
        for pointer, field in review.fields.items():
            said = response["fields"][pointer]
            said |= {"value": field.answer.value, "review": field.state.value}
        for pointer, array in review.arrays.items():
            response["arrays"][pointer]["review"] = array.state.value
    texts = {name: source.text for name, source in review.sources.items()}
    keys = document_keys(review) | value_keys(review) | ({"texts": texts} if texts else {})
    return keys | {"text": review.text, "response": response}
