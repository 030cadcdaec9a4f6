"""What the user is told after saving filled forms."""

from collections.abc import Sequence
from typing import NamedTuple

from deg.forms import Remark
from deg.project.filled_forms import SavedForm
from deg.wording import counted

from .wording import one_line

_MOST_NAMED = 4


class SavedReport(NamedTuple):
    summary: str
    details: str
    """A line for each value that is not in its form, with the reason."""
    has_faults: bool


def saved_report(saved: Sequence[SavedForm], *, include_doubtful: bool) -> SavedReport:
    paths = [each.path for each in saved if each.path]
    failures = [f"{_name(each)}: {each.failure}" for each in saved if each.failure]
    blanks = [(each, remark) for each in saved for remark in each.left_blank]
    misfits = [(each, remark) for each in saved for remark in each.misfits]
    lines = ["Nothing was saved."]
    if paths:
        what = counted(len(paths), "form") if paths[1:] else paths[0].name
        lines = [f"Saved {what} in {paths[0].parent}."]
        lines += ["Values that need review were written too."] * include_doubtful
    if failures:
        more = f" (and {len(failures) - 1:,} more)" if failures[1:] else ""
        lines.append(f"Not saved: {failures[0]}{more}")
    details = _section("Not saved", failures)
    for title, found in (("Did not fit", misfits), ("Left blank until reviewed", blanks)):
        if labels := list(dict.fromkeys(one_line(remark.label, 40) for _, remark in found)):
            more = f" and {len(labels) - _MOST_NAMED:,} more" if labels[_MOST_NAMED:] else ""
            lines.append(f"{title}: {', '.join(labels[:_MOST_NAMED])}{more}.")
        details += _section(title, [_line(*pair, is_one=not saved[1:]) for pair in found])
    if paths and not (blanks or misfits or include_doubtful):
        lines[0] += " Every value that was found is in place."
    return SavedReport("\n".join(lines), "\n".join(details).strip(), bool(failures or misfits))


def _name(saved: SavedForm, record: int = 0) -> str:
    return one_line(saved.names[record], 60) or "Pasted text"


def _line(saved: SavedForm, remark: Remark, *, is_one: bool) -> str:
    is_alone = is_one and len(saved.records) == 1
    return str(remark) if is_alone else f"{_name(saved, remark.record)} › {remark}"


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return [title, *(f"• {line}" for line in lines), ""] if lines else []
