"""Several documents' answers as one record, in which each value names its source."""

from deg.api.merging.answers import merge_answers, same_value
from deg.api.merging.responses import merge_responses
from deg.api.merging.rows import Alignment, Source

__all__ = ["Alignment", "Source", "merge_answers", "merge_responses", "same_value"]
