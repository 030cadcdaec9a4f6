"""Teaching, as a worker does it."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from deg.evaluation.reviewed import project_cases
from deg.project import Project, Refused, TaughtModel, TeachingScores, taught_models
from deg.teaching.sizes import MOST_CASES

from . import jobs


@dataclass(frozen=True)
class TeachResult:
    gain: TeachingScores
    learned: tuple[TaughtModel, taught_models.Files] | None = field(repr=False)
    """None if it is no better than the untaught model."""


def teach(project: Project, is_deep: bool, device: str, context: jobs.JobContext) -> None:
    """Reports `Progress`, then an `TeachResult`. The project is not changed."""
    model = project.settings.model

    def run() -> None:
        checked = [entry.id for entry in project.queries.documents() if entry.checked]
        cases = list(project_cases(project, checked[-MOST_CASES:]))
        sources = {int(case.id) for case in cases}
        with TemporaryDirectory() as name:
            folder = Path(name) / "taught"
            with closing(context.backend.teach(cases, folder, model, is_deep, device)) as steps:
                try:
                    while not context.cancelled.is_set():
                        if any(each in project.store.erased for each in sources):
                            raise Refused("A document that it was learning from has been erased.")
                        context.report(next(steps))
                except StopIteration as stop:
                    learned = (
                        taught_models.read_folder(folder, sources) if folder.exists() else None
                    )
                    context.report(TeachResult(TeachingScores.of(stop.value), learned))

    jobs.with_model(model, run, context)
