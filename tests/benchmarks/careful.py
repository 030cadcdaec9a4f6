#!/usr/bin/env python3
"""Compares deg-careful with deg-latest on the same documents: careful.py CASES.jsonl...

Each model has its own engine, so that neither gains from what the other has read. The last line
is the mean over the sets, and intervals are 95% ones from resampling each set's documents.
"""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from deg.engine.engine import Engine
from deg.evaluation.cases import read_cases
from deg.evaluation.figures import figures
from deg.evaluation.marks import mark
from deg.registry import CAREFUL_MODEL, DEFAULT_MODEL

RESAMPLES = 1000


def filled(engine, model, case):
    """Its marks, and the processor time that it took."""
    started = time.process_time()
    response = engine.fill(replace(case.request, model=model))
    return mark(case, response.to_dict()), time.process_time() - started


def measured(pairs):
    """For each model: F1, the share sent to review, the share that is accepted but wrong, time."""
    rows = []
    for runs in zip(*pairs, strict=True):
        cards, seconds = zip(*runs, strict=True)
        found = figures(cards)
        rows.append(
            (found.f1, 1 - found.accepted, found.accepted * found.slipped, np.mean(seconds))
        )
    return np.array(rows)


def report(name, sets):
    rng = random.Random(0)
    quick, careful = np.mean([measured(pairs) for pairs in sets], 0)
    samples = [
        np.mean([measured(rng.choices(pairs, k=len(pairs))) for pairs in sets], 0)
        for _ in range(RESAMPLES)
    ]
    low, high = np.percentile([after - before for before, after in samples], [2.5, 97.5], axis=0)
    print(name, f"({sum(map(len, sets))} documents)")
    for row in zip(("F1", "review", "slips", "seconds"), quick, careful, low, high, strict=True):
        print("  {:8}{:7.3f} to{:7.3f}, a change of {:+.3f} to {:+.3f}".format(*row), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=30, help="documents, spread through each set")
    parser.add_argument("--model", default=CAREFUL_MODEL)
    args = parser.parse_args()
    engines, sets = [(Engine(), DEFAULT_MODEL), (Engine(), args.model)], []
    for each in engines:  # loads all the networks, outside the timing
        filled(*each, read_cases(Path(__file__).parents[1] / "evaluation" / "guard.jsonl")[0])
    for path in args.sets:
        cases = read_cases(path)
        cases = cases[:: max(len(cases) // args.count, 1)][: args.count]
        sets.append([[filled(*each, case) for each in engines] for case in cases])
        report(path.stem, sets[-1:])
    report("mean", sets)


if __name__ == "__main__":
    main()
