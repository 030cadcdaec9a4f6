"""A model's state in words."""

from deg.registry import DEFAULT_MODEL, Holding, State

from ..results.wording import size_words

UNCALIBRATED_WORDS = (
    "This model's confidences are uncalibrated: a high one may still be wrong. "
    "Review some documents and teach it before you rely on the threshold."
)


def state_words(holding: Holding) -> str:
    if holding.state is State.UNUSABLE:
        return "Cannot be used"
    if holding.state is State.NOT_DOWNLOADED:
        size = holding.size_to_download
        return f"{size_words(size)} to download" if size else "Not downloaded"
    return "Ready" if holding.calibrated else "Ready, uncalibrated"


def disk_words(size: int) -> str:
    if size < 500_000:
        return "under 1 MB" if size else ""
    return size_words(size)


def about_words(holding: Holding) -> str:
    if holding.problem:
        return holding.problem
    if holding.name == DEFAULT_MODEL:
        return "The default: three small models that work together, and need no GPU."
    if holding.calibrated:
        return "Taught on reviewed documents, so its confidences are calibrated on them."
    return "A language model, best with a GPU. Its confidences are uncalibrated until it is taught."
