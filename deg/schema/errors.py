"""The error for a schema that cannot be compiled."""

from collections.abc import Iterable
from typing import Any

from deg.schema.plan import Problem


def sentence(problem: Problem) -> str:
    """A problem on one line, led by its place."""
    place = ".".join(map(str, problem.loc))
    return f"{place}: {problem.msg}" if place else problem.msg


class SchemaError(ValueError):
    """All of a schema's faults. Each `loc` leads from the schema's root down to the keyword."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    @property
    def errors(self) -> list[dict[str, Any]]:
        return [problem.to_dict() for problem in self.problems]

    def __str__(self) -> str:
        return "; ".join(map(sentence, self.problems))
