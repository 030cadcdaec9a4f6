"""Teaching, as a worker does it."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from deg.evaluation.reviewed import project_cases
from deg.project import Gain, Lesson, Project, Refused, lessons
from deg.teaching.sizes import MOST_CASES

from ..work import jobs


@dataclass(frozen=True)
class Attempt:
    gain: Gain
    learned: tuple[Lesson, lessons.Files] | None = field(repr=False)
    """None if it is no better than the untaught model."""


def teach(project: Project, is_deep: bool, device: str, errand: jobs.Errand) -> None:
    """Reports `Progress`, then an `Attempt`. The project is not changed."""
    model = project.settings.model

    def run() -> None:
        checked = [entry.id for entry in project.catalogue.documents() if entry.checked]
        cases = list(project_cases(project, checked[-MOST_CASES:]))
        sources = {int(case.id) for case in cases}
        with TemporaryDirectory() as name:
            folder = Path(name) / "taught"
            with closing(errand.backend.teach(cases, folder, model, is_deep, device)) as steps:
                try:
                    while not errand.cancelled.is_set():
                        if any(each in project.store.forgotten for each in sources):
                            raise Refused("A document that it was learning from has been erased.")
                        errand.report(next(steps))
                except StopIteration as stop:
                    learned = lessons.read_folder(folder, sources) if folder.exists() else None
                    errand.report(Attempt(Gain.of(stop.value), learned))

    jobs.with_model(model, run, errand)
