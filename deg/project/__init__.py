"""Projects: documents, their results and the user's annotations, saved in one SQLite file."""

from deg.project.catalogue import Doubt, Entry, Order, Statistics
from deg.project.changes import Change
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
from deg.project.grid import Cell
from deg.project.lessons import Gain, Lesson
from deg.project.measurements import Measurement
from deg.project.project import Project
from deg.project.results import Question
from deg.project.review import DocumentStatus, Review, ReviewedArray, ReviewedField, State
from deg.project.setup import SchemaRevision, Settings
from deg.project.shelf import (
    SUFFIX,
    clear_recent_projects,
    recent_projects,
    remember_project,
    state_folder,
)

__all__ = [
    "SUFFIX",
    "AmbiguousDate",
    "Cell",
    "Change",
    "DiskFull",
    "DocumentStatus",
    "Doubt",
    "Entry",
    "Gain",
    "Lesson",
    "Measurement",
    "NoSuchDocument",
    "Order",
    "Project",
    "ProjectDamaged",
    "ProjectError",
    "ProjectLocked",
    "ProjectReadOnly",
    "ProjectTooNew",
    "Question",
    "Refused",
    "Review",
    "ReviewedArray",
    "ReviewedField",
    "SchemaRevision",
    "Settings",
    "State",
    "Statistics",
    "clear_recent_projects",
    "recent_projects",
    "remember_project",
    "state_folder",
]
