"""`deg fill --form`: saving the answers in copies of a blank form."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

from deg.api import FillFailed
from deg.api.response import Response
from deg.cli import inputs
from deg.cli.batch import Answered
from deg.cli.console import UsageError, check_output, say
from deg.cli.outputs import JsonLines
from deg.files import is_protected_from_root, write_atomically
from deg.forms import FilledForm, Form, FormError, Remark, holds_many_records, write_form
from deg.forms.entries import NOTHING_FOUND
from deg.forms.file_names import DEFAULT_PATTERN, FileNames
from deg.forms.keywords import linked_fields
from deg.schema.keywords import Keywords

FLAGS = ("out", "name", "flatten", "include_doubtful")
"""The flags that mean nothing without `--form`."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("filling a form").add_argument
    add("--form", metavar="FORM", help="a blank PDF form, Word template or workbook")
    add(
        "--out",
        metavar="OUT",
        type=Path,
        help="the folder for a filled form from each document, or the file if there is only one",
    )
    add(
        "--name",
        metavar="PATTERN",
        help=f"of the files in OUT: {{form}}, {{n}}, {{FIELD}} or {DEFAULT_PATTERN} (the default)",
    )
    add("--include-doubtful", action="store_true", help="also write the values that need review")
    add("--flatten", action="store_true", help="make the values plain content, and not fields")


def schema_of(form: Form, edited_path: str | None) -> Keywords:
    if edited_path is None:
        return form.schema
    check = inputs.check_schema(edited_path, inputs.read_text(edited_path))
    if check.plan is None:
        raise UsageError(f"{edited_path} has errors, so no form was written.")
    if not isinstance(check.schema, dict) or not any(linked_fields(check.schema)):
        raise UsageError(
            f"{edited_path} links no field to the form; start from what `deg schema FORM` prints."
        )
    return check.schema


class FormFiles:
    """Saves each record, and prints its line with what was saved and what was left out."""

    def __init__(
        self,
        args: argparse.Namespace,
        form: Form,
        schema: Keywords,
        read: Sequence[str],
        pattern: str,
    ) -> None:
        """Refuses now whatever could not be written later. `read` has the command's input files."""
        self._args, self._form, self._schema = args, form, schema
        self._lines = JsonLines()
        self._waiting: list[Answered] = []
        self._is_whole = True
        self._takes_all = holds_many_records(schema)
        suffix = self._filled([NOTHING_FOUND]).suffix
        self._names: FileNames | None = None
        if self._is_one_file(suffix):
            self._check_file(suffix, read)
        else:
            pattern = args.name or ("{form}" if self._takes_all else pattern)
            self._names = FileNames(args.out, pattern, form.name, schema)
            _make_folder(args.out)

    def add(self, answered: Answered) -> None:
        if self._takes_all:
            self._waiting.append(answered)
        else:
            self._deliver([answered])

    def finish(self) -> bool:
        self._deliver(self._waiting)
        return self._lines.finish() and self._is_whole

    def _is_one_file(self, suffix: str) -> bool:
        out: Path = self._args.out
        if out.is_dir():
            return False
        has_suffix = out.suffix.lower() == suffix
        if has_suffix and not (self._args.together or self._takes_all):
            raise UsageError(
                f"--out {out} names one file. Add --together to fill one form from all the "
                "documents, or name a folder to get a form for each."
            )
        return has_suffix or bool(self._args.together)

    def _check_file(self, suffix: str, read: Sequence[str]) -> None:
        out: Path = self._args.out
        if self._args.name is not None:
            raise UsageError(f"--name is for the files in a folder, and --out {out} is one file")
        check_output("--out", out, [*read, self._args.trace])
        if out.suffix and out.suffix.lower() != suffix:
            raise UsageError(f"--out {out} must end in {suffix}, as the filled form does")
        if is_protected_from_root(out) or (out.exists() and not out.is_file()):
            raise UsageError(f"{out} is read-only, or not a file.")

    def _filled(self, responses: Sequence[Response]) -> FilledForm:
        return write_form(
            self._form.data,
            self._schema,
            responses,
            include_doubtful=self._args.include_doubtful,
            flatten=self._args.flatten,
        )

    def _deliver(self, answers: Sequence[Answered]) -> None:
        """Saves one file from those that were filled, and prints a line for each of them all."""
        records = [each for each in answers if isinstance(each.outcome, Response)]
        reports = iter(self._save(records) if records else ())
        for each in answers:
            self._lines.add(next(reports) if isinstance(each.outcome, Response) else each)

    def _save(self, records: Sequence[Answered]) -> list[Answered]:
        """Returns the records, each with what became of it."""
        responses = [each.outcome for each in records if isinstance(each.outcome, Response)]
        path: Path = self._args.out
        try:
            filled = self._filled(responses)
            if self._names is not None:
                is_all = self._args.include_doubtful
                name, first = records[0].name, responses[0]
                path = self._names.next_path(name, first, filled.suffix, include_doubtful=is_all)
            write_atomically(path, filled.data)
        except (FormError, OSError) as error:
            self._is_whole = False
            say(f"{path} was not saved: {error}")
            return [replace(each, outcome=FillFailed(f"not saved: {error}")) for each in records]
        say(f"Saved {path}")
        return [self._reported(each, index, filled, path) for index, each in enumerate(records)]

    def _reported(self, answered: Answered, index: int, filled: FilledForm, path: Path) -> Answered:
        left_blank = [remark for remark in filled.left_blank if remark.record == index]
        misfits = [remark for remark in filled.misfits if remark.record == index]
        source = f" ({answered.label})" if self._takes_all else ""
        _list(f"Left blank for review{source}:", left_blank)
        _list(f"Does not fit the form{source}:", misfits)
        saved = {"saved": str(path), "left_blank": _json(left_blank), "misfits": _json(misfits)}
        return replace(answered, extras={**answered.extras, **saved})


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(f"--out {folder} cannot be used as a folder ({error.strerror}).") from None


def _list(heading: str, remarks: Sequence[Remark]) -> None:
    if remarks:
        say(f"  {heading}")
    for remark in remarks:
        say(f"    {remark}")


def _json(remarks: Iterable[Remark]) -> list[dict[str, str]]:
    return [{"field": each.pointer, "text": each.text, "reason": each.reason} for each in remarks]
