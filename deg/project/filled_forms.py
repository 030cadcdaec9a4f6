"""Saving records in copies of the project's blank form."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deg.files import is_protected_from_root, write_atomically
from deg.forms import FormError, Remark, write_form
from deg.forms.file_names import FileNames
from deg.project import origins
from deg.project.errors import NoSuchDocument, ProjectError
from deg.project.export_log import values_digest
from deg.project.forms import StoredForm
from deg.project.project import Project
from deg.project.recent import SUFFIX
from deg.project.review import DocumentStatus, Review, is_wholly_checked


@dataclass(frozen=True)
class SavedForm:
    """One file, or why there is none."""

    records: tuple[int, ...]
    """A remark's `record` counts into these, and into `names`."""
    names: tuple[str, ...]
    done: int
    total: int
    path: Path | None = None
    left_blank: tuple[Remark, ...] = ()
    misfits: tuple[Remark, ...] = ()
    failure: str | None = None


def save_filled_forms(
    project: Project,
    target: Path,
    records: Iterable[int] | None = None,
    *,
    include_doubtful: bool = False,
    flatten: bool = False,
) -> Generator[SavedForm, None, None]:
    """Saves those records, or all. Closing the iterator cancels the rest.

    If `target` is a folder, each record gets a new file there. Otherwise it is the one file, which
    only a workbook can fill with several records. A record that cannot be saved stops no other.
    Raises `FormError` for what would stop them all.
    """
    form, schema = project.form, project.schema
    if form is None or schema is None:
        raise FormError("The project has no form to fill; open a blank form first.")
    ids = [each.id for each in project.queries.records()] if records is None else [*records]
    names = None
    if target.is_dir():
        names = FileNames(target, project.output.file_pattern, form.name, schema)
    done = 0

    def save(reviews: Sequence[Review]) -> SavedForm:
        which = tuple(each.document for each in reviews), tuple(each.name for each in reviews)
        responses, path = [each.response for each in reviews], target
        try:
            filled = write_form(
                form.data, schema, responses, include_doubtful=include_doubtful, flatten=flatten
            )
            if names:
                name, suffix = reviews[0].name, filled.suffix
                path = names.next_path(
                    name, responses[0], suffix, include_doubtful=include_doubtful
                )
            else:
                _check_target(project, form, path, filled.suffix)
            write_atomically(path, filled.data)
        except FormError as error:
            if not names:
                raise
            return SavedForm(*which, done, len(ids), failure=str(error))
        except OSError as error:
            reason = error.strerror or error
            raise FormError(f"{path.name} cannot be written ({reason}).") from error
        # A form with blanks that wait for review is still to be handed on.
        left = {remark.record for remark in filled.left_blank}
        whole = {r.document: values_digest(r) for n, r in enumerate(reviews) if n not in left}
        with suppress(ProjectError), project.transaction():
            project.exports.record(whole)
            project.arrivals.mark_seen([path])
        return SavedForm(*which, done, len(ids), path, filled.left_blank, filled.misfits)

    together: list[Review] = []
    for record in ids:
        done += 1
        with suppress(NoSuchDocument):
            review = project.review(record)
            if reason := _why_not_ready(review):
                yield SavedForm((record,), (review.name,), done, len(ids), failure=reason)
            elif names:
                yield save([review])
            else:
                together.append(review)
    if together:
        yield save(together)


def _why_not_ready(review: Review) -> str | None:
    """Answers to another text or schema may look sure, and so must not reach a form."""
    if review.status is DocumentStatus.FAILED:
        return f"It could not be filled: {review.failure}"
    if review.stale and not is_wholly_checked(review.entries):
        return f"{review.stale} has changed since it was filled; fill it again first."
    if not (review.is_filled or any(each.annotation for each in review.entries.values())):
        return "It has not been filled yet."
    return None


def _check_target(project: Project, form: StoredForm, path: Path, suffix: str) -> None:
    if project.is_at(path) or path.resolve().suffix.lower() == SUFFIX:
        raise FormError(f"{path.name} names a project; save under another name.")
    if path.suffix.lower() != suffix:
        raise FormError(f"The name must end in {suffix}, as the filled form is that kind of file.")
    if not path.exists():
        return
    if is_protected_from_root(path) or not path.is_file():
        raise FormError(f"{path.name} is read-only, or not a file.")
    is_same = path.stat().st_size == len(form.data) and path.read_bytes() == form.data
    if is_same or path.resolve().name.casefold() == Path(form.name).name.casefold():
        raise FormError(f"{path.name} is the blank form; save under another name.")
    with project.store.reading() as connection:
        sources = origins.files(connection)
    for source in sources:
        with suppress(OSError):
            if path.samefile(source):
                raise FormError(f"{path.name} is one of the documents; save under another name.")
    path.open("rb+").close()  # A rename alone would replace a read-only file.
