"""Changes a project without end, and prints each change once its call has returned."""

import itertools
import sys

from scripted import INVOICE, ScriptedEngine

from deg.documents import Document
from deg.project import Project
from deg.project import operations as ops
from deg.project.fill_all import FillAll


def edit(project):
    for count in itertools.count(project.review(1).revision + 1):
        # Long enough to span pages, so that a torn write would show.
        with project.transaction():
            ops.edit_text(project, 1, 0, "", f"line {count}{' ' * 3000}\n")
            ops.correct_to_typed(project, 1, "/total", str(count))
        print(count, flush=True)


def fill(project):
    while True:
        for report in FillAll(project, ScriptedEngine()).run():
            if report.is_settled:
                print(report.document, flush=True)
        ops.add_documents(project, [Document("more", INVOICE)] * 10)


if __name__ == "__main__":
    {"edit": edit, "fill": fill}[sys.argv[1]](Project.open(sys.argv[2]))
