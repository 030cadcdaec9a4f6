"""When the fields that a running fill has found so far are shown."""

from deg.api.events import Draft

from ..state.outcome import FillOutcome, is_annotated
from ..state.workspace import Workspace


def offer_draft(workspace: Workspace, document: int, draft: Draft, *, over_result: bool) -> None:
    """Never over the user's annotations, and over a current result only if that is asked for."""
    review = workspace.current.review
    if review is None or review.document != document or review.plan is None:
        return
    if is_annotated(review) or (review.is_filled and not review.stale and not over_result):
        return
    # The text or the schema may have been edited since the fill began.
    paths = {leaf.path for leaf in review.plan.leaves}
    for answer in draft.fields.values():
        is_adrift = answer.span and answer.text != review.text[answer.span[0] : answer.span[1]]
        if is_adrift or answer.field not in paths:
            return
    threshold = workspace.project.settings.threshold
    workspace.show_draft(document, FillOutcome.of_draft(draft, review.plan, review.text, threshold))
