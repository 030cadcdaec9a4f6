"""When a project is taught without being asked. It needs no torch."""

from deg.project import Project
from deg.teaching.sizes import FEWEST_CASES


def must_learn_again(project: Project) -> bool:
    """Whether its teaching is outdated, and it still has the documents that it was taught on."""
    taught = project.taught
    if taught is None or project.is_read_only or taught.model != project.settings.model:
        return False
    if not taught.is_outdated:
        return False
    checked = {entry.id for entry in project.queries.documents() if entry.checked}
    return len(checked & taught.sources) >= FEWEST_CASES or len(checked) >= max(
        taught.gain.documents, FEWEST_CASES
    )
