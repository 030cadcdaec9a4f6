"""Label Studio tasks: what was checked as an annotation, and the rest as a prediction."""

import re
from typing import Any

from deg.exchange.batch import Batch, heading
from deg.exchange.drafts import Drafts
from deg.exchange.records import write_array
from deg.exchange.wording import labels
from deg.project import Review
from deg.project.encoding import rows_to

META_VERSION = 1

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_CONFIG = re.compile(
    rb'<View>\n  <Labels name="label" toName="text">\n(    <Label value=("[^"]*"|\'[^\']*\')/>\n)*'
    rb'  </Labels>\n  <Text name="text" value="\$text"/>\n</View>\n\Z'
)


def write_label_studio(batch: Batch, drafts: Drafts) -> None:
    names = {path: _NOT_XML.sub("_", name) for path, name in labels(batch.plan).items()}
    with drafts.text() as out:
        write_array(out, (_task(review, names) for review in batch))
        out.write("\n")
    from xml.sax.saxutils import quoteattr  # It brings in urllib, which is slow to import.

    choices = "".join(f"    <Label value={quoteattr(name)}/>\n" for name in names.values())
    with drafts.text(drafts.beside("config.xml", _CONFIG)) as out:
        out.write(
            f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n'
            '  <Text name="text" value="$text"/>\n</View>\n'
        )


def _task(review: Review, names: dict[str, str]) -> dict[str, Any]:
    checked: list[dict[str, Any]] = []
    predicted: list[dict[str, Any]] = []
    pins = {}
    for number, answer in enumerate(review.answers.values()):
        region = f"deg{number}"
        if answer.pinned:
            pins[region] = answer.pin().to_dict()
        if answer.span:
            start, end = answer.span
            value: dict[str, Any] = {"start": start, "end": end, "text": answer.text}
            value |= {"labels": [names[answer.field]], "score": answer.confidence}
            tags = {"id": region, "from_name": "label", "to_name": "text", "type": "labels"}
            (checked if answer.pinned else predicted).append(tags | {"value": value})
    lists = [
        {"field": each.array.path, "rows": rows_to(each.parents), "items": rows_to(each.rows)}
        for each in review.arrays.values()
        if each.annotation
    ]
    model = review.provenance.model if review.provenance else ""
    return {
        "data": {"text": review.text, "file": review.name},
        # What a span cannot say: typed values, absences and rows. Label Studio hands it back.
        "meta": heading(review) | {"deg": {"version": META_VERSION, "pins": pins, "lists": lists}},
        "annotations": [{"result": checked}] if pins or lists else [],
        "predictions": [{"model_version": model, "result": predicted}] if predicted else [],
    }
