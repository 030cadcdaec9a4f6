"""Ten fields from one cached reading, against reading the document again for each field.

    python tests/benchmarks/prefix.py [--model NAME] [--repeats N] [--device DEVICE]

Without --model it downloads SmolLM2-135M-Instruct. Both ways
ask the same questions and search the same spans, so they must give the same scores. Times are the
process's own processor seconds as well as the clock's, for a machine that is busy with other work.
"""

import argparse
import time
import tomllib
from importlib.resources import files

from deg import registry
from deg.api import parse_fill_request
from deg.engine.backbone.poll import BackbonePoll
from deg.engine.backbone.sitting import Sitting
from deg.model.causal.backbone import Backbone
from deg.model.devices import choose_device
from deg.registry import pins
from deg.registry.spec import Source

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


def poll_of(backbone, request):
    sitting = Sitting(request.context_text, request.options.conventions, backbone, None)
    poll = BackbonePoll(sitting, request.plan)
    for _ in poll.read():
        pass
    return poll


def timed(backbone, request, cached):
    clock, processor = time.perf_counter(), time.process_time()
    poll, scores = None, []
    for leaf in request.plan.leaves:
        poll = poll if cached and poll else poll_of(backbone, request)
        scores.append([(c.span, c.evidence["reader"]) for c in poll.leaf(leaf, None).candidates])
    return time.perf_counter() - clock, time.process_time() - processor, scores, poll


def measure(args):
    if args.model:
        (part,) = registry.find_model(args.model).parts
    else:
        part = pins.backbone(SOURCE, Source(SOURCE))
        registry.download([part])
    backbone = Backbone(pins.as_pinned(part), choose_device(args.device), None)
    timed(backbone, parse_fill_request({"context": "Total: 5", "schema": NUMBER}), True)  # warms up
    for text in documents():
        request = parse_fill_request({"context": text, "schema": {"properties": FIELDS}})
        cached, fresh = (
            min((timed(backbone, request, way) for _ in range(args.repeats)), key=lambda r: r[1])
            for way in (True, False)
        )
        assert cached[2] == fresh[2], "the two ways disagree"
        print(
            f"{cached[3].context_tokens} tokens, {len(FIELDS)} fields: "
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
