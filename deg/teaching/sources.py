"""Teaching from a case file or a project, for the first time or again after an upgrade."""

from collections.abc import Generator
from pathlib import Path
from tempfile import TemporaryDirectory

from deg import registry
from deg.api.events import Progress
from deg.engine.engine import Engine
from deg.evaluation.cases import Case, CaseError, read_cases
from deg.evaluation.reviewed import project_cases
from deg.project import SUFFIX, Project, ProjectError, operations, taught_models
from deg.registry import TeachingSource
from deg.teaching.schedule import must_learn_again
from deg.teaching.sizes import FEWEST_CASES_FOR_DEEP, MOST_CASES
from deg.teaching.teacher import Teaching, teach


def read_source(source: TeachingSource) -> tuple[list[Case], str]:
    """Its cases, and the model that they are filled with. Raises `CaseError`, `ProjectError`."""
    if source.path.suffix.lower() != SUFFIX:
        return read_cases(source.path)[: source.limit], registry.DEFAULT_MODEL
    with Project.open(source.path, read_only=True) as project:
        return list(project_cases(project))[: source.limit], project.settings.model


def teach_named(
    engine: Engine, name: str, base: str, cases: list[Case], source: TeachingSource
) -> Teaching:
    """Whatever is kept takes the place of any model of that name."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary) / "taught"
        outcome = yield from teach(engine, cases, folder, base, source.is_deep)
        if folder.exists():
            registry.add_taught(name, folder, replace=True, source=source)
    return outcome


def update_named(engine: Engine, name: str) -> Generator[Progress, None, None]:
    """Teaches an outdated model again, unless its source has gone or lost documents since."""
    spec, source = registry.find_model(name), registry.source_of(name)
    if not (spec.is_outdated and spec.base and source):
        return
    try:
        cases, _ = read_source(source)
    except (CaseError, ProjectError):
        return
    if len(cases) >= registry.read_taught(spec.taught[-1]).report["documents"]:
        yield from update_named(engine, spec.base)
        yield from teach_named(engine, name, spec.base, cases, source)


def update_project(engine: Engine, project: Project) -> Generator[Progress, None, None]:
    """Teaches it again, if `must_learn_again`."""
    if project.taught is None or not must_learn_again(project):
        return
    checked = [entry.id for entry in project.queries.documents() if entry.checked]
    cases = list(project_cases(project, checked[-MOST_CASES:]))
    is_deep = project.taught.gain.is_deep and len(cases) >= FEWEST_CASES_FOR_DEEP
    with TemporaryDirectory() as temporary:
        folder = Path(temporary) / "taught"
        outcome = yield from teach(engine, cases, folder, project.taught.model, is_deep)
        if outcome.is_better:
            sources = (int(case.id) for case in cases)
            operations.learn(project, *taught_models.read_folder(folder, sources))
        else:
            operations.forget_taught(project)
