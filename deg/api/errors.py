"""The ways in which a request fails, each with its HTTP status and error body."""

from collections.abc import Iterable
from typing import Any, ClassVar

from deg.schema.errors import sentence
from deg.schema.plan import Problem


class FillError(Exception):
    status: ClassVar[int]
    type: ClassVar[str]

    def __init__(self, problems: str | Iterable[Problem]) -> None:
        self.problems = (Problem((), problems),) if isinstance(problems, str) else tuple(problems)
        super().__init__(self.problems)

    @property
    def errors(self) -> list[dict[str, Any]]:
        return [problem.to_dict() for problem in self.problems]

    def body(self) -> dict[str, Any]:
        return {"error": {"type": self.type, "status": self.status, "detail": self.errors}}

    def __str__(self) -> str:
        return "; ".join(
            sentence(Problem(p.loc[1:], p.msg) if p.loc[:1] == ("body",) else p)
            for p in self.problems
        )


class RequestError(FillError, ValueError):
    """All the faults of a request, or of its pins."""

    status = 422
    type = "invalid_request"


class ModelUnavailable(FillError):
    """The model is not on this machine, or cannot be loaded."""

    status = 503
    type = "model_unavailable"


class FillFailed(FillError):
    """The request was good, but filling it went wrong."""

    status = 500
    type = "fill_failed"
