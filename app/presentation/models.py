"""A model's state in words."""

from deg.registry import DEFAULT_MODEL, InstalledModel, ModelState

from .wording import size_words

UNCALIBRATED_WORDS = (
    "This model's confidences are untested: a high one may still be wrong. "
    "Review some documents and train it before you let any value go unreviewed."
)


def state_words(model: InstalledModel) -> str:
    if model.state is ModelState.UNUSABLE:
        return "Cannot be used"
    if model.state is ModelState.NOT_DOWNLOADED:
        size = model.size_to_download
        return f"{size_words(size)} to download" if size else "Not downloaded"
    return "Ready" if model.calibrated else "Ready, untested"


def disk_words(size: int) -> str:
    if size < 500_000:
        return "under 1 MB" if size else ""
    return size_words(size)


def about_words(model: InstalledModel) -> str:
    if model.problem:
        return model.problem
    if model.name == DEFAULT_MODEL:
        return "The default: three small models that work together, and need no GPU."
    if model.calibrated:
        return "Taught on reviewed documents, so its confidences are fitted to them."
    return "A language model, best with a GPU. Its confidences are untested until it is taught."
