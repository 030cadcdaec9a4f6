"""The default model beside its peers, warm, taking each case in turn; and how its cost grows.

.venv/bin/pip install llguidance
.venv/bin/python tests/benchmarks/speed.py ../shared/cases [PART…]
"""

import argparse
import resource
import statistics
import time
from dataclasses import replace
from pathlib import Path

from deg.api import parse_fill_request
from deg.engine.engine import Engine
from deg.evaluation.cases import read_cases
from deg.evaluation.marks import mark
from deg.evaluation.report import EvalReport
from deg.schema.plan import Kind

PAGE = 3000  # characters
WARM_UP = {"context": "Paid: yes", "schema": {"properties": {"paid": {"type": "boolean"}}}}


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def spread(cases, count):
    return cases[:: max(len(cases) // count, 1)][:count]


def scalars_of(case):
    """The case with only its extracted scalar fields, outside arrays; None if it has none."""

    def kept(schema, gold, path):
        if "properties" not in schema:
            return (schema, gold) if path in wanted else None
        parts = {
            name: part
            for name, below in schema["properties"].items()
            if (part := kept(below, (gold or {}).get(name), f"{path}/{name}"))
        }
        properties = {name: part[0] for name, part in parts.items()}
        narrowed = schema | {"properties": properties, "required": []}
        return (narrowed, {name: part[1] for name, part in parts.items()}) if parts else None

    wanted = {leaf.path for leaf in case.request.plan.leaves if leaf.kind is Kind.EXTRACT}
    found = kept(case.schema, case.gold, "")
    return found and replace(case, schema=found[0], gold=found[1])


def race(title, cases, fillers):
    for fill in fillers.values():
        fill(parse_fill_request(WARM_UP))
    runs = [{name: timed(fill, case.request) for name, fill in fillers.items()} for case in cases]
    print(f"{title} ({len(cases)} documents)")
    for name in fillers:
        cards = [mark(c, {"result": run[name][0]}) for c, run in zip(cases, runs, strict=True)]
        seconds = statistics.fmean(run[name][1] for run in runs)
        print(f"  {name:<24} F1 {EvalReport.of(cards).figures.f1:.3f}  {seconds:.2f} s a document")


def ours(engine):
    return lambda request: engine.fill(request).result


def scalars(engine, folder, count):
    from peers import QuestionAField

    cases = spread([*filter(None, map(scalars_of, read_cases(folder / "desk.jsonl")))], count)
    fillers = {"deg-latest": ours(engine), "a question a field": QuestionAField().fill}
    race("desk's scalar extract fields", cases, fillers)


def whole(engine, folder, count):
    from peers import ConstrainedJson

    cases = spread(read_cases(folder / "desk.jsonl"), count // 3)
    fillers = {"deg-latest": ours(engine), "llguidance and SmolLM2": ConstrainedJson().fill}
    race("whole desk cases", cases, fillers)


def contracts(engine, folder, count):
    """The peer asks one question for each field, a list or a choice too."""
    from peers import QuestionAField

    cases, peer = spread(read_cases(folder / "kleister-nda.jsonl"), count // 8), QuestionAField()
    fillers = {"deg-latest": ours(engine), "a question a field": peer.fill}
    race("kleister-nda", cases, fillers)


def precision(engine, folder, count):
    cases = spread(read_cases(folder / "desk.jsonl"), count // 2)
    race("whole desk cases", cases, {"int8": ours(engine), "fp32": ours(Engine(fp32=True))})


def asked(text, fields):
    return parse_fill_request({"context": text, "schema": {"properties": fields}})


def pool_of(folder):
    """Desk's plain texts, and its top-level scalar fields."""
    cases = [*filter(None, map(scalars_of, read_cases(folder / "desk.jsonl")))]
    cases = [case for case in cases if isinstance(case.context, str)]
    fields = [
        {name: s for name, s in case.schema["properties"].items() if "properties" not in s}
        for case in cases
    ]
    return [case.context for case in cases], fields


def refill(engine, folder, count):
    texts, fields = pool_of(folder)
    tens = [
        (t, dict(list(f.items())[:10])) for t, f in zip(texts, fields, strict=True) if len(f) > 9
    ]
    first = again = 0.0
    for number, (text, ten) in enumerate(tens[: count // 3]):
        first += timed(engine.fill, asked(text, ten))[1]
        name = list(ten)[number]
        edited = ten | {name: ten[name] | {"description": f"The {name}, as it is written"}}
        again += timed(engine.fill, asked(text, edited))[1]
    print(f"a refill after editing one field of ten takes {again / first:.2f} of the first fill")


def growth(engine, folder, count):
    texts, fields = pool_of(folder)
    every = list({name: schema for each in fields for name, schema in each.items()}.items())
    book = "\n\n".join(texts * (100 * PAGE // sum(map(len, texts)) + 1))

    def seconds(characters, count):
        # A text of its own each time, so that nothing is remembered.
        text = f"{time.time_ns()}\n{book[:characters]}"
        return timed(engine.fill, asked(text, dict(every[:count])))[1]

    print(f"1 page to 10: {seconds(10 * PAGE, 10) / seconds(PAGE, 10):.1f} times as long")
    print(f"5 fields to 50: {seconds(PAGE // 3, 50) / seconds(PAGE // 3, 5):.1f} times as long")
    taken = seconds(100 * PAGE, 10)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"100 pages, 10 fields: {taken:.0f} s; peak memory with all models loaded {peak:.2f} GB")


# Growth is first, because peak memory is the whole process's.
PARTS = {part.__name__: part for part in (growth, refill, scalars, whole, contracts, precision)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="the folder of desk.jsonl and kleister-nda.jsonl")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default all)")
    parser.add_argument("--count", type=int, default=24, help="documents; slow parts take fewer")
    args = parser.parse_args()
    engine = Engine(device="cpu")
    engine.fill(parse_fill_request(WARM_UP))
    for name in args.parts or PARTS:
        PARTS[name](engine, args.cases, args.count)
