"""Projects: documents, their results and the user's annotations, saved in one SQLite file."""

from deg.project.changes import Change
from deg.project.config import SchemaRevision, Settings
from deg.project.errors import (
    AmbiguousDate,
    DiskFull,
    NoSuchDocument,
    ProjectDamaged,
    ProjectError,
    ProjectLocked,
    ProjectReadOnly,
    ProjectTooNew,
    Refused,
)
from deg.project.forms import OutputSettings, StoredForm
from deg.project.grid import GridCell
from deg.project.measurements import Measurement
from deg.project.project import Project
from deg.project.queries import DocumentEntry, QueueItem, SortOrder, Statistics
from deg.project.recent import (
    SUFFIX,
    clear_recent_projects,
    recent_projects,
    remember_project,
    state_folder,
)
from deg.project.results import FillTask
from deg.project.review import DocumentStatus, Review, ReviewedArray, ReviewedField, State
from deg.project.taught_models import TaughtModel, TeachingScores
from deg.project.value_changes import Cause, ValueChange

__all__ = [
    "SUFFIX",
    "AmbiguousDate",
    "Cause",
    "Change",
    "DiskFull",
    "DocumentEntry",
    "DocumentStatus",
    "FillTask",
    "GridCell",
    "Measurement",
    "NoSuchDocument",
    "OutputSettings",
    "Project",
    "ProjectDamaged",
    "ProjectError",
    "ProjectLocked",
    "ProjectReadOnly",
    "ProjectTooNew",
    "QueueItem",
    "Refused",
    "Review",
    "ReviewedArray",
    "ReviewedField",
    "SchemaRevision",
    "Settings",
    "SortOrder",
    "State",
    "Statistics",
    "StoredForm",
    "TaughtModel",
    "TeachingScores",
    "ValueChange",
    "clear_recent_projects",
    "recent_projects",
    "remember_project",
    "state_folder",
]
