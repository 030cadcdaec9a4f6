"""What an export holds, and how much of it nobody has looked at."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deg.project import DocumentStatus, Review, State
from deg.wording import counted


@dataclass
class Summary:
    """An array counts as a field: which rows it has is reviewed too."""

    documents: int = 0
    unfilled: int = 0
    """Documents with no result, those that failed included."""
    stale: int = 0
    unreviewed: int = 0
    """Fields of filled documents that need review."""
    unreviewed_documents: int = 0
    accepted: int = 0
    """Fields that the threshold let through unchecked."""
    checked: int = 0
    reviewed_documents: int = 0
    """Documents whose every field was checked."""
    files: tuple[Path, ...] = ()
    notes: list[str] = field(default_factory=list)
    """What the format could not hold."""

    def count(self, review: Review) -> None:
        self.documents += 1
        self.unfilled += not review.is_filled
        self.stale += review.stale is not None
        if review.is_filled and review.pending:
            self.unreviewed += len(review.pending)
            self.unreviewed_documents += 1
        self.reviewed_documents += review.status is DocumentStatus.REVIEWED
        settled = [each.state for each in review.entries.values() if not each.needs_review]
        self.accepted += settled.count(State.ACCEPTED)
        self.checked += len(settled) - settled.count(State.ACCEPTED)

    @property
    def is_complete(self) -> bool:
        return not (self.unfilled or self.stale or self.unreviewed)

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, int)}

    def sentences(self) -> list[str]:
        where = counted(self.unreviewed_documents, "document")
        whole = counted(self.reviewed_documents, "document")
        said = {
            f"Still to review: {counted(self.unreviewed, 'field')} in {where}.": self.unreviewed,
            f"Not filled: {counted(self.unfilled, 'document')}.": self.unfilled,
            f"Changed since the last fill: {counted(self.stale, 'document')}.": self.stale,
            "Nothing is left to review.": self.is_complete,
            f"Accepted by threshold, unchecked: {counted(self.accepted, 'field')}.": self.accepted,
            f"Wholly checked: {whole}.": self.reviewed_documents,
        }
        return [sentence for sentence, applies in said.items() if applies] + self.notes

    def __str__(self) -> str:
        return " ".join([f"Exported {counted(self.documents, 'document')}.", *self.sentences()])
