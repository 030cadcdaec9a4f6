"""The pages of `docs/`, which are installed with the program."""

from importlib.resources import files
from pathlib import Path

FIRST_PAGE = "guide.md"


def manual_folder() -> Path:
    """A wheel has it among the resources, and a checkout beside them."""
    resources = Path(str(files("deg_resources")))
    return resources / "docs" if (resources / "docs").is_dir() else resources.parent / "docs"


def manual_pages() -> dict[str, str]:
    """Each page's Markdown by its file's name: the guide, then the others by their titles."""
    pages = {path.name: path.read_text("utf-8") for path in manual_folder().glob("*.md")}
    return dict(sorted(pages.items(), key=lambda page: (page[0] != FIRST_PAGE, page[1])))


def page_title(markdown: str) -> str:
    return markdown.partition("\n")[0].lstrip("# ").replace("`", "")
