"""Teaching from a case file or a project, for the first time or again after an upgrade."""

from collections.abc import Generator
from pathlib import Path
from tempfile import TemporaryDirectory

from deg import registry
from deg.api.events import Progress
from deg.api.response import Response
from deg.engine.engine import Engine
from deg.evaluation.cases import Case, CaseError, read_cases
from deg.evaluation.reviewed import project_cases
from deg.memory.storage import save_layouts
from deg.project import SUFFIX, Project, ProjectError, operations, taught_models
from deg.registry import TeachingSource
from deg.teaching.layouts import learn_layouts
from deg.teaching.outcome import Learned, TeachingError
from deg.teaching.schedule import must_learn_again
from deg.teaching.sizes import FEWEST_CASES, FEWEST_CASES_FOR_DEEP, MOST_CASES
from deg.teaching.teacher import teach


def read_source(source: TeachingSource) -> tuple[list[Case], str]:
    """Its cases, and the model that they are filled with. Raises `CaseError`, `ProjectError`."""
    if source.path.suffix.lower() != SUFFIX:
        return read_cases(source.path)[: source.limit], registry.DEFAULT_MODEL
    with Project.open(source.path, read_only=True) as project:
        return list(project_cases(project))[: source.limit], project.settings.model


def teach_named(
    engine: Engine, name: str, base: str, cases: list[Case], source: TeachingSource
) -> Generator[Progress, None, Learned]:
    """Its layouts, and its weights if there are cases enough and they do better.

    Whatever is kept takes the place of any model of that name. Raises `TeachingError`.
    """
    cases, outcome, responses = cases[-MOST_CASES:], None, dict[int, Response]()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary) / "taught"
        if source.is_deep or len(cases) >= FEWEST_CASES:
            outcome = yield from teach(engine, cases, folder, base, source.is_deep, responses)
        if source.path.suffix.lower() == SUFFIX and source.limit is None:
            with Project.open(source.path, read_only=True) as project:
                memory = project.layouts.memory()
        else:
            memory = yield from learn_layouts(engine, cases, base, responses)
        if memory.exemplars:
            save_layouts(memory, folder)
            report = outcome.to_dict() if outcome and outcome.is_better else None
            registry.write_taught(folder, registry.find_model(base), report)
        elif outcome is None:
            raise TeachingError("No checked value was found in the text, so nothing was learned.")
        if folder.exists():
            registry.add_taught(name, folder, replace=True, source=source)
    return Learned(len(memory.exemplars), memory.count_layouts(), outcome)


def update_named(engine: Engine, name: str) -> Generator[Progress, None, None]:
    """Teaches an outdated model again, unless its source has gone or lost documents since."""
    spec, source = registry.find_model(name), registry.source_of(name)
    if not (spec.is_outdated and spec.base and source):
        return
    try:
        cases, _ = read_source(source)
    except (CaseError, ProjectError):
        return
    if len(cases) >= (registry.read_taught(spec.taught[-1]).report or {}).get("documents", 1):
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
            operations.forget_taught(project, keep_layouts=True)
