#!/usr/bin/env python3
"""The row filter alone, on the held-out lists of resources/conditions and their marked items."""

from statistics import fmean

import torch

from deg import registry
from deg.engine.context.document import EncodedDocument
from deg.engine.encoder.row_filter import wanted
from deg.model.models import Models
from deg.parsers.parsed_value import Conventions
from deg.training.conditions import read_conditions

if __name__ == "__main__":
    spec = registry.find_model(registry.DEFAULT_MODEL)
    models = Models(lambda role: registry.locate(spec.part(role)), torch.device("cpu"))
    right, lowest = [], {True: [], False: []}
    for each in read_conditions(held_out=True):
        document = EncodedDocument(each.text, Conventions(), models)
        chances = list(wanted(document, each.question, each.rows))
        right += [(p > 0.5) == is_wanted for p, is_wanted in zip(chances, each.wanted, strict=True)]
        lowest[all(each.wanted)].append(min(chances))
    print(f"{fmean(right):.3f} of {len(right)} items are judged right")
    for is_whole, found in lowest.items():
        shares = (f"{at}: {fmean(p < at for p in found):.3f}" for at in (0.2, 0.5, 0.9, 0.95, 0.98))
        print(f"{len(found)} lists want {'all' if is_whole else 'some'}; an item is under", *shares)
