"""Keeping what a model has learned from the project, and forgetting it."""

from deg.project.changes import Change, SetTaughtModel
from deg.project.errors import Refused
from deg.project.lessons import Files, Lesson
from deg.project.project import Project


def learn(project: Project, lesson: Lesson, files: Files) -> Change:
    """Replaces the taught model. Results that were made without the new one become stale."""
    if lesson.sources & project.store.forgotten:
        raise Refused("A document that it learned from has been erased since, so it was not kept.")
    return Change(project.store, "Learn", (SetTaughtModel(lesson, files),)).apply()


def forget_lesson(project: Project) -> Change:
    steps = (SetTaughtModel(None, {}),) if project.lesson else ()
    return Change(project.store, "Forget What Was Learned", steps).apply()
