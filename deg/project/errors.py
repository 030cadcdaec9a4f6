"""What can go wrong with a project. Each message is fit to show to the user."""

from collections.abc import Mapping

from deg.parsers.parsed_value import DateOrder


class ProjectError(Exception):
    """A project cannot be opened, read or saved. A change that raised this was not made."""


class ProjectTooNew(ProjectError):
    pass


class ProjectDamaged(ProjectError):
    """The file is damaged, or is no project at all."""


class ProjectLocked(ProjectError):
    """Another window or program has it open."""


class ProjectReadOnly(ProjectError):
    """It can still be opened with `read_only=True`, exported, and saved under another name."""


class DiskFull(ProjectError):
    pass


class NoSuchDocument(ProjectError):
    """It has been erased, perhaps by another thread."""


class Refused(ValueError):
    """An operation makes no sense as asked, such as a word for a number. Nothing has changed."""


class AmbiguousDate(Refused):
    """Offer the `readings`, pass the choice to `choose_date_order`, and try again."""

    def __init__(self, text: str, readings: Mapping[DateOrder, str]) -> None:
        super().__init__(f"“{text}” could be {' or '.join(readings.values())}; choose which.")
        self.readings = readings
