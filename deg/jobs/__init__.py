"""Long work on a project, as iterators that the caller drives from any thread."""

from deg.jobs.fill_all import FillAll, Filler, Report, was_interrupted

__all__ = ["FillAll", "Filler", "Report", "was_interrupted"]
