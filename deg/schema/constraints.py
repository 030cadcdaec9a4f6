"""The keywords that a leaf's value must meet."""

from dataclasses import dataclass

from deg.parsers.reading import Scalar


@dataclass(frozen=True)
class Constraints:
    patterns: tuple[str, ...] = ()
    max_length: int | None = None

    def rejects(self, value: Scalar) -> str | None:
        """The first keyword that the value breaks, or None where it is valid."""
        raise NotImplementedError
