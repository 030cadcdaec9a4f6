#!/usr/bin/env python3
"""Scores the ranker on training sources that it was not fitted on: ranker.py DATA WORK

DATA and WORK are those of `deg train`, whose features are used. Each network leaves out a fifth of
the sources whole. Figures are means over the sources, and then over the seeds.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from deg import registry
from deg.engine.core.candidate_set import Task
from deg.engine.core.slots import predict
from deg.engine.features.catalogue import FEATURES
from deg.model.models import Models
from deg.training.feature_cache import FeatureCache
from deg.training.ranker import fit_ranker
from deg.training.sources import read_sources

SLIPPED = 0.03


def answers(cases):
    """By source, each decision's confidence, whether it is right, and its loss."""
    found = defaultdict(list)
    for case in cases:
        for example in (each for each in case.all if each.candidate_set.task is not Task.ANCHOR):
            candidates, right = example.candidate_set, example.right
            prediction = predict(candidates, candidates.logits, 0.0)
            if prediction.prefers_null and not example.slot and len(candidates.candidates) in right:
                continue  # a place that is rightly no item of a list is no answer
            chosen = [*candidates.candidates, None].index(prediction.choice)
            loss = -np.log(candidates.probabilities[right].sum() + 1e-9)
            found[case.source].append((prediction.confidence, chosen in right, loss))
    return found


def figures(found):
    """`accepted` is the most that a threshold accepts with no more than 3% of it wrong."""
    rows = [(c, ok, 1 / len(each) / len(found)) for each in found.values() for c, ok, _ in each]
    confidence, right, weight = np.array(sorted(rows, reverse=True)).T
    last = np.flatnonzero((weight * (1 - right)).cumsum() <= SLIPPED * weight.cumsum())[-1]
    loss = fmean(fmean(loss for _, _, loss in each) for each in found.values())
    accepted = weight[: last + 1].sum()
    return {"right": weight @ right, "loss": loss, "accepted": accepted, "at": confidence[last]}


def leave_out(cases, groups):
    names = {name for name, feature in FEATURES.items() if feature.group in groups}
    for candidates in (example.candidate_set for case in cases for example in case.all):
        for features in (
            candidates.null,
            candidates.shared,
            *(c.features for c in candidates.candidates),
        ):
            for name in names & features.keys():
                del features[name]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "--without", nargs="+", default=[], help="groups of resources/features.toml"
    )
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    spec = registry.find_model(registry.DEFAULT_MODEL)
    models = Models(lambda role: registry.locate(spec.part(role)), torch.device("cpu"))
    cache = FeatureCache(args.work / "features", models)
    cases = [
        replace(cache.examples(source, case), group=source.name)
        for source in read_sources(args.data)
        for case in source.ranker_cases
    ]
    leave_out(cases, args.without)
    runs = []
    for seed in range(args.seeds):
        fit_ranker(cases, seed)
        runs.append(figures(answers(cases)))
    print({name: round(fmean(run[name] for run in runs), 3) for name in runs[0]})


if __name__ == "__main__":
    main()
