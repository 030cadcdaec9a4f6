#!/usr/bin/env python3
"""The loss of readers or verifiers on held-out training cases: networks.py DATA NETWORK FILE…

A file is a network's weights, or its checkpoint from the work folder of `deg train`. All get the
same questions, whose passages the shipped reader chooses. Figures are means over the sources.
"""

import argparse
import random
from pathlib import Path
from statistics import fmean

import torch
from safetensors.torch import load_file

from deg import registry
from deg.model.models import Models
from deg.training.reader_examples import losses, window_example
from deg.training.sources import read_sources
from deg.training.verifier_examples import PassageExamples

LONGEST = 4000  # characters
QUESTIONS = 4


def windows(case, models):
    example = window_example(case, models.vocabulary, models.embedder, random.Random(0))
    return [example] if example else []


def reader_losses(reader, example):
    queries = [target.query for target in example.targets]
    encoded = reader.encode(reader.read(example.token_features), queries)
    return losses(example.targets, *reader.tuning.head(encoded)).tolist()


def questions(case, models):
    return PassageExamples(case, models, random.Random(0)).draw(QUESTIONS)


def verifier_losses(verifier, example):
    return [example.loss(*verifier.odds(example.question)).item()]


NETWORKS = {"reader": (windows, reader_losses), "verifier": (questions, verifier_losses)}


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=10, help="documents of each source")
    args = parser.parse_args()
    spec = registry.find_model(registry.DEFAULT_MODEL)
    models = Models(lambda role: registry.locate(spec.part(role)), torch.device("cpu"))
    (examples_of, losses_of), network = NETWORKS[args.network], getattr(models, args.network)
    asked = {}
    for source in (each for each in read_sources(args.data) if getattr(each, args.network)):
        cases = [c for c in source.cases if c.is_held_out and len(c.context) <= LONGEST]
        cases = random.Random(0).sample(cases, min(args.count, len(cases)))
        if examples := [example for case in cases for example in examples_of(case, models)]:
            asked[source.name] = examples
    for file in args.files:
        tensors = {name.removeprefix("tuning."): each for name, each in load_file(file).items()}
        network.tuning.load_state_dict({key: tensors[key] for key in network.tuning.state_dict()})
        found = {
            name: round(fmean(loss for each in examples for loss in losses_of(network, each)), 2)
            for name, examples in asked.items()
        }
        print(file, f"{fmean(found.values()):.3f}", found, flush=True)


if __name__ == "__main__":
    main()
