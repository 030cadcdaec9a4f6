"""Ten fields from one cached reading, against reading the document again for each field.

    python tests/benchmarks/prefix.py [--model NAME] [--repeats N] [--device DEVICE]

Without --model it downloads SmolLM2-135M-Instruct. Both ways
ask the same questions and search the same spans, so they must give the same answers. Times are the
process's own processor seconds as well as the clock's, for a machine that is busy with other work.
"""

import argparse
import time
import tomllib
from importlib.resources import files

from deg import registry
from deg.api import parse_fill_request
from deg.engine.causal_lm.prefix_cache import PrefixCache
from deg.engine.causal_lm.scorer import CausalLMScorer
from deg.model.causal.backbone import Backbone
from deg.model.devices import choose_device
from deg.registry import revisions
from deg.registry.spec import HubSource

SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT, NUMBER = {"type": ["string", "null"]}, {"type": ["number", "null"]}
DATE = TEXT | {"format": "date"}
FIELDS = {
    **dict.fromkeys(("seller", "buyer", "invoice_number", "purchase_order", "iban"), TEXT),
    **dict.fromkeys(("invoice_date", "due_date"), DATE),
    **dict.fromkeys(("subtotal", "tax", "total"), NUMBER),
}


def documents():
    """The example invoice, alone and with other examples as further pages."""
    examples = sorted((files("deg_resources") / "examples").iterdir(), key=lambda file: file.name)
    texts = [
        tomllib.loads(f.read_text("utf-8"))["text"] for f in examples if f.name.endswith("toml")
    ]
    return texts[0], "\n\n".join(texts[:3])


def best_spans(backbone, text, fields):
    """From one reading of the text."""
    request = parse_fill_request({"context": text, "schema": {"properties": fields}})
    scorer = CausalLMScorer(
        PrefixCache(text, request.options.conventions, backbone, None), request.plan
    )
    for _ in scorer.read():
        pass
    return [
        [c.span for c in scorer.leaf(leaf, None).candidates[:1]] for leaf in request.plan.leaves
    ]


def timed(backbone, text, groups):
    clock, processor = time.perf_counter(), time.process_time()
    spans = [span for fields in groups for span in best_spans(backbone, text, fields)]
    return time.perf_counter() - clock, time.process_time() - processor, spans


def measure(args):
    if args.model:
        (part,) = registry.find_model(args.model).parts
    else:
        part = revisions.backbone(SOURCE, HubSource(SOURCE))
        registry.download([part])
    backbone = Backbone(revisions.as_pinned(part), choose_device(args.device), None)
    best_spans(backbone, "Total: 5", {"total": NUMBER})  # warms up
    for text in documents():
        cached, fresh = (
            min((timed(backbone, text, groups) for _ in range(args.repeats)), key=lambda r: r[1])
            for groups in ([FIELDS], [{name: field} for name, field in FIELDS.items()])
        )
        assert cached[2] == fresh[2], "the two ways disagree"
        print(
            f"{len(backbone.reader.lexicon.ids(text))} tokens, {len(FIELDS)} fields: "
            f"cached {cached[0]:.1f} s, fresh {fresh[0]:.1f} s, {fresh[0] / cached[0]:.1f}x; "
            f"processor {cached[1]:.1f} s and {fresh[1]:.1f} s, {fresh[1] / cached[1]:.1f}x",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", metavar="NAME")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--device", default="auto")
    measure(parser.parse_args())
