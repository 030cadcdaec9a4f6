"""Where `deg fill` sends its answers: to lines of JSON, or first to be merged into one record."""

from typing import Protocol

from deg.api import FillError, FillFailed
from deg.api.lists import Lists
from deg.api.merging import merge_responses
from deg.api.response import Response
from deg.cli.batch import Answered
from deg.cli.console import emit, json_line, say, stdout_is_utf8
from deg.schema import FillPlan


class Output(Protocol):
    def add(self, answered: Answered) -> None: ...

    def finish(self) -> bool:
        """Called after the last answer. Returns whether every answer was put out."""


class JsonLines:
    def __init__(self) -> None:
        self._ascii_only = not stdout_is_utf8()
        self._is_whole = True

    def add(self, answered: Answered) -> None:
        outcome = answered.outcome
        body = outcome.body() if isinstance(outcome, FillError) else outcome.to_dict()
        try:
            line = json_line({**body, **answered.extras}, self._ascii_only)
        except (ValueError, TypeError) as error:
            say(f"{answered.label}: failed: {error!r}")
            line = json_line(FillFailed(f"failed: {error!r}").body(), self._ascii_only)
            self._is_whole = False
        emit(line)

    def finish(self) -> bool:
        return self._is_whole


class Together:
    """Merges all the answers, and hands the one record to `output`."""

    def __init__(self, plan: FillPlan, output: Output, lists: Lists) -> None:
        self._plan, self._output, self._lists = plan, output, lists
        self._answers: dict[str, Answered] = {}

    def add(self, answered: Answered) -> None:
        """A second copy of a document is left out, or it would seem to confirm the first."""
        hashes = {each.text_hash for each in self._answers.values()} - {None}
        if answered.text_hash in hashes:
            return
        label = answered.label
        # Two attachments can share a name, and neither may hide the other.
        while answered.is_attachment and label in self._answers:
            label += "+"
        self._answers[label] = answered

    def finish(self) -> bool:
        self._output.add(self._merged())
        return self._output.finish()

    def _merged(self) -> Answered:
        """A named file that failed might have contradicted the others, so it fails the record.

        An attachment that failed does not, since most are logos.
        """
        answers = self._answers
        responses = {
            label: each.outcome
            for label, each in answers.items()
            if isinstance(each.outcome, Response)
        }
        for label, each in answers.items():
            if label not in responses and not (each.is_attachment and responses):
                return each
        extras: dict[str, object] = {"sources": list(responses)}
        explained = {label: answers[label].extras.get("explanation") for label in responses}
        if any(explained.values()):
            extras["explanations"] = explained
        first = answers[next(iter(responses))]
        merged = merge_responses(self._plan, responses, self._lists)
        return Answered(first.label, first.name, merged, extras)
