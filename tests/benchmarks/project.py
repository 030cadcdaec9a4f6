"""Times a project of 10,000 documents, and one document with 2,000 highlights in 200 KB.

    python tests/benchmarks/project.py [--documents N] [--keep FILE.deg]

The results come from a script and not from a model. A kept file is used again, and can be opened
in the window.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "project"))

from scripted import INVOICE, ScriptedEngine, schema

from deg.documents import Document
from deg.exchange import export
from deg.layout.structure import Table, TableCell
from deg.project import Project, SortOrder
from deg.project import operations as ops

FILLER = "Payment is due within thirty days of the date of this invoice. " * 28
LONG = "".join(f"- Part {n} | {n}.50\n{FILLER[:180]}\n" for n in range(1_000))


def build(path, count):
    with Project.open(path, create=True) as project, project.transaction():
        ops.edit_schema(project, schema())
        documents = [Document(f"invoice-{n}.txt", f"{INVOICE}{FILLER}\n{n}") for n in range(count)]
        ids, _ = ops.add_documents(project, documents)
        first = project.fill_task(ids[0])
        response = ScriptedEngine().fill(first.request)
        for number, document in zip(ids, documents, strict=True):
            request = replace(first.request, context_text=document.text)
            total = replace(response.fields["/total"], confidence=number * 37 % 100 / 100)
            own = replace(response, fields={**response.fields, "/total": total})
            project.save_result(replace(first, document=number, request=request), own)
        (long,), _ = ops.add_documents(project, [Document("long.txt", LONG)])
        task = project.fill_task(long)
        project.save_result(task, ScriptedEngine().fill(task.request))


def timed(label, action, times=1):
    walls, start = [], time.process_time()
    for turn in range(times):
        began = time.perf_counter()
        action(turn)
        walls.append((time.perf_counter() - began) * 1e3)
    cpu = (time.process_time() - start) * 1e3 / times
    print(f"| {label} | {statistics.median(walls):,.1f} | {max(walls):,.1f} | {cpu:,.1f} |")


def measure(path, out):
    print("| step | median ms | worst ms | mean CPU ms |\n|---|---|---|---|")

    def opening(_):
        with Project.open(path) as project:
            project.review(project.queries.documents()[0].id)

    timed("open, list every document and load one", opening, 3)
    with Project.open(path) as project:
        queries, undo = project.queries, []
        *ids, long = (entry.id for entry in queries.documents())
        timed("change document", lambda n: project.review(ids[n * 97 % len(ids)]).result, 50)
        timed("confirm and save", lambda n: undo.append(ops.confirm(project, ids[n], "/total")), 20)
        timed("list by doubt", lambda _: queries.documents(order=SortOrder.DOUBT), 3)
        timed("search", lambda _: queries.documents("washers 4711"), 3)
        timed("queue", lambda _: queries.queue(), 3)
        timed("try a threshold", lambda n: queries.statistics(0.5 + n / 10), 5)
        timed("40 rows of the grid", lambda n: [project.grid_row(i) for i in ids[n::7][:40]], 3)
        timed("load 2,000 highlights", lambda _: project.review(long).answers)
        timed(
            "confirm among them",
            lambda n: undo.append(ops.confirm(project, long, f"/items/{n}/price")),
            5,
        )
        timed("type among them", lambda n: undo.append(ops.edit_text(project, long, n, "", " ")), 5)
        timed("edit the schema", lambda _: undo.append(ops.edit_schema(project, schema(paid=None))))
        timed("list after that", lambda _: queries.documents())
        ops.joined("All", undo).apply()
        timed("export CSV", lambda _: export(project, out))
        measure_groups(project, ids[:3_000])
        table, columns = table_of(LONG), {0: "/items/*/what", 1: "/items/*/price"}
        repair = partial(ops.repair_table, project, long, "/items", table, columns)
        timed("repair a table of 1,000 rows, and undo it", lambda _: repair().apply())
    print(f"\n{len(ids):,} documents, {path.stat().st_size / 1e6:.0f} MB")


def measure_groups(project, ids):
    undo = []

    def grouping(_):
        with project.transaction():
            undo.extend(ops.group_documents(project, ids[n : n + 3]) for n in range(0, len(ids), 3))

    timed(f"make {len(ids) // 3:,} groups of three", grouping)
    groups = [each.document for each in undo]
    timed("list the records", lambda _: project.queries.records(), 3)
    timed("queue with groups", lambda _: project.queries.queue(), 3)
    timed("change group", lambda n: project.review(groups[n * 97 % len(groups)]).result, 20)
    timed("confirm in a group", lambda n: undo.append(ops.confirm(project, groups[n], "/date")), 5)
    ops.joined("All", undo).apply()


def table_of(text):
    rows = enumerate(re.finditer(r"^- (.+) \| (.+)$", text, re.MULTILINE))
    return Table(tuple(TableCell(row.span(c + 1), n, c) for n, row in rows for c in (0, 1)), 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--keep", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = args.keep or Path(folder, "benchmark.deg")
        if not path.exists():
            build(path, args.documents)
        measure(path, Path(folder, "out.csv"))


if __name__ == "__main__":
    main()
