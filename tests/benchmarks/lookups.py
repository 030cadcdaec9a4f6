"""How much processor time a lookup in a long list takes.

    python tests/benchmarks/lookups.py [--rows 100000] [--values 200]

The list is a CSV file of random company names. Each value is new, so no answer is cached.
"""

import argparse
import csv
import random
import statistics
import tempfile
import time
from pathlib import Path

from deg.api.checks import Circumstances, check_answers
from deg.api.response import Answer, Status
from deg.exchange.lookup_files import LookupFiles
from deg.schema import compile_schema
from deg.schema.plan import Kind, ListName

LOOKUP = {"list": "firms", "column": "Name", "bring": {"account": "Account"}}
FIELDS = {"firm": {"type": "string", "x-deg-lookup": LOOKUP}, "account": {"type": "string"}}
TRADES = ("Trading", "Logistics", "Foods", "Engineering", "Services", "& Sons", "Holdings")
rng = random.Random(0)


def word():
    return "".join(rng.choice("bdfghklmnprstvw") + rng.choice("aeiou") for _ in range(3)).title()


def firm():
    return f"{word()} {word()} {rng.choice(TRADES)} {rng.choice(['Ltd', 'GmbH', 'Inc.'])}"


def misread(name):
    at = rng.randrange(6)
    return f"{name[:at]}x{name[at + 1 :]}"


def measure(path, names, count):
    plan, given = compile_schema({"properties": FIELDS}), Circumstances({}, LookupFiles([path]))
    started = time.process_time()
    given.lists.table(ListName("firms")).index("Name")
    print(f"reading and indexing {len(names):,} rows: {time.process_time() - started:.2f} s")
    for label, spell in (
        ("listed", str.upper),
        ("misread", misread),
        ("unlisted", lambda _: firm()),
    ):
        took, found = [], 0
        for name in rng.sample(names, count):
            fields = {
                "/firm": Answer("/firm", Kind.EXTRACT, Status.FILLED, spell(name), 0.9),
                "/account": Answer("/account", Kind.LOOKUP, Status.ABSENT, None, 1),
            }
            started = time.process_time()
            answer = check_answers(plan, fields, {}, given).fields["/firm"]
            took.append(1000 * (time.process_time() - started))
            found += name in (answer.value, *(each.value for each in answer.alternatives[:1]))
        times = f"median {statistics.median(took):.1f} ms, longest {max(took):.1f} ms"
        print(f"{label}: {times}; its row taken or offered first: {found} of {count}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--values", type=int, default=200)
    args = parser.parse_args()
    names = [firm() for _ in range(args.rows)]
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "firms.csv")).open("w", newline="") as file:
            csv.writer(file).writerows(
                [("Name", "Account"), *((n, at) for at, n in enumerate(names))]
            )
        measure(path, names, args.values)


if __name__ == "__main__":
    main()
