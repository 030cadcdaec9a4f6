"""Label Studio tasks: a wholly checked document as an annotation, any other as one prediction.

An annotator starts from a copy of the prediction, so it must hold the checked spans too.
"""

import re
from dataclasses import replace
from typing import Any

from deg.api.review import always_needs_review
from deg.exchange.batch import ExportBatch, document_keys
from deg.exchange.output import OutputFiles
from deg.exchange.records import write_array
from deg.exchange.wording import labels
from deg.project import Review
from deg.project.encoding import rows_to
from deg.project.review import is_wholly_checked
from deg.schema.plan import Kind

META_VERSION = 1

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_CONFIG = re.compile(
    rb'<View>\n  <Labels name="label" toName="text">\n(    <Label value=("[^"]*"|\'[^\']*\')/>\n)*'
    rb'  </Labels>\n  <Text name="text" value="\$text"/>\n</View>\n\Z'
)


def write_label_studio(batch: ExportBatch, output: OutputFiles) -> None:
    names = {path: _NOT_XML.sub("_", name) for path, name in labels(batch.plan).items()}
    with output.text() as out:
        write_array(out, (_task(batch, review, names) for review in batch))
        out.write("\n")
    from xml.sax.saxutils import quoteattr  # It brings in urllib, which is slow to import.

    choices = "".join(f"    <Label value={quoteattr(name)}/>\n" for name in names.values())
    with output.text(output.beside("config.xml", _CONFIG)) as out:
        out.write(
            f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n'
            '  <Text name="text" value="$text"/>\n</View>\n'
        )


def _task(batch: ExportBatch, review: Review, names: dict[str, str]) -> dict[str, Any]:
    regions, pins, unchecked = [], {}, {}
    for number, field in enumerate(review.fields.values()):
        answer, region = field.answer, f"deg{number}"
        if answer.pinned and not field.flag:
            pins[region] = answer.pin().to_dict()
        elif answer.span:
            # A span stands for its value only if nothing but the model's choice of it is in doubt.
            is_plain = answer.kind is Kind.EXTRACT and not always_needs_review(answer)
            pin = answer.pin() if is_plain else replace(answer.pin(), value=None)
            unchecked[region] = pin.to_dict()
        if answer.span:
            start, end = answer.span
            value: dict[str, Any] = {"start": start, "end": end, "text": answer.text}
            value |= {"labels": [names[answer.field]], "score": answer.confidence}
            tags = {"id": region, "from_name": "label", "to_name": "text", "type": "labels"}
            regions.append(tags | {"value": value})
    lists = [
        {"field": each.array.path, "rows": rows_to(each.parents), "items": rows_to(each.rows)}
        for each in review.arrays.values()
        if each.annotation and not each.flag
    ]
    model = review.provenance.model if review.provenance else ""
    own = {"version": META_VERSION, "pins": pins, "unchecked": unchecked, "lists": lists}
    is_checked = is_wholly_checked(review.entries)
    prediction = {"model_version": model, "result": regions}
    return {
        "data": {"text": review.text, "file": review.name},
        # What a span cannot say: typed values, absences and rows. Label Studio hands it back.
        "meta": document_keys(review) | batch.group_keys(review) | {"deg": own},
        "annotations": [{"result": regions}] if is_checked else [],
        "predictions": [prediction] if regions and not is_checked else [],
    }
