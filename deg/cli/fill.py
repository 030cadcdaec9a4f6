"""`deg fill`: a line of JSON for each document or request, and a filled form if one is given."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from deg.api.lists import Lists, list_faults, list_notes
from deg.api.trace import Trace, merge_traces
from deg.cli import fill_form, fill_project, flags, inputs, workers
from deg.cli.batch import Batch
from deg.cli.console import STDIN, UsageError, check_output, json_line, say
from deg.cli.documents import add_reading_flags
from deg.cli.inputs import Entry
from deg.cli.outputs import JsonLines, Output, Together
from deg.cli.teach import update_teaching
from deg.forms import Form, schema_to_fill
from deg.forms.file_names import DEFAULT_PATTERN
from deg.project import Project
from deg.schema import SchemaError, compile_schema

SUMMARY = "Fill a form or a schema from documents, or answer a file of requests."

TRACE_VERSION = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "deg fill --form FORM --out OUT [--schema SCHEMA.json] [flags] FILE...\n"
        "       deg fill --schema SCHEMA.json [flags] FILE...\n"
        "       deg fill --requests FILE.jsonl [flags]\n"
        "       deg fill --project PROJECT.deg [--schema SCHEMA.json] [flags] [FILE...]\n"
        "       deg fill --like EARLIER.deg [--project NEW.deg | --out OUT] [flags] FILE..."
    )
    parser.epilog = "Exit status: 0 if all were filled, 1 if any was not, 2 if none could be tried."
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="a PDF, image, DOCX, XLSX, EML, HTML or text file; - is standard input",
    )
    source = parser.add_mutually_exclusive_group().add_argument
    source("--schema", metavar="SCHEMA.json", help="the JSON Schema to fill from each FILE")
    source("--requests", metavar="FILE.jsonl", help="a request a line; - is standard input")
    add("--together", action="store_true", help="fill one record from all the documents")
    add("--pins", metavar="FILE", help="JSON of values to keep fixed in every request")
    add("--trace", metavar="FILE", type=Path, help="write there how each request's fields settled")
    add("--explain", action="store_true", help="add to each response why it answered as it did")
    add("--quiet", action="store_true", help="show no progress")
    flags.add_lookup_flag(parser)
    add_reading_flags(parser)
    fill_form.add_arguments(parser)
    fill_project.add_arguments(parser)
    workers.add_arguments(parser)
    flags.add_option_flags(parser)
    flags.add_engine_flags(parser)


def run(args: argparse.Namespace) -> int:
    _check_usage(args)
    if args.project is not None:
        return fill_project.run(args)
    with ExitStack() as stack:
        like = None if args.like is None else stack.enter_context(fill_project.open_like(args))
        if like:
            fill_project.check_taught(like, args)
        batch = Batch(args, like)
        entries, output = _entries_and_output(args, like, batch.lists, stack)
        if args.trace is not None:
            stack.callback(_write_traces, args.trace, batch.traces)
        update_teaching(args)
        batch.run(entries, output.add)
    is_whole = output.finish()
    if not batch.filled:
        say(f"{args.requests} holds no requests.")
    return 0 if is_whole and all(batch.filled) else 1


def _entries_and_output(
    args: argparse.Namespace, like: Project | None, lists: Lists, stack: ExitStack
) -> tuple[Iterator[Entry], Output]:
    if args.requests is not None:
        return inputs.request_entries(args.requests, args.encoding, stack), JsonLines()
    form = _form(args, like)
    if form is not None:
        schema = fill_form.schema_of(form, args.schema)
    elif like and args.schema is None:
        schema = like.schema
    else:
        check = inputs.check_schema(args.schema, inputs.read_text(args.schema))
        if check.plan is None:
            paths = args.files[:1] if args.together else args.files
            return inputs.refused_entries(check, paths), JsonLines()
        schema = check.schema
    asked = schema_to_fill(schema)
    try:
        plan = compile_schema(asked)
    except SchemaError as error:
        raise UsageError(f"The fields to look for cannot be filled: {error}") from None
    for fault in list_faults(plan, lists):
        raise UsageError(fault.msg)
    for note in list_notes(plan, lists):
        say(note)
    output: Output = JsonLines()
    if form is not None:
        pattern = like.output.file_pattern if like else DEFAULT_PATTERN
        output = fill_form.FormFiles(args, form, schema, _inputs(args), pattern)
    entries = inputs.document_entries(asked, args.files, args)
    return entries, Together(plan, output, lists) if args.together else output


def _form(args: argparse.Namespace, like: Project | None) -> Form | None:
    if args.form is not None:
        return inputs.read_blank_form(args.form)
    if like is None or args.out is None:
        return None
    if like.form is None:
        raise UsageError(f"--out needs a form, and {like.path.name} has none")
    return Form(like.form.name, like.form.kind, like.form.data, like.schema)


def _inputs(args: argparse.Namespace) -> list[str]:
    named = (args.form, args.schema, args.requests, args.pins, args.like, *args.files)
    return [path for path in named if path] + [str(path) for _, path in args.lookup]


def _check_usage(args: argparse.Namespace) -> None:
    if (args.form, args.project, args.schema, args.requests, args.like) == (None,) * 5:
        raise UsageError(
            "one of the arguments --form --schema --requests --project --like is required"
        )
    if args.like is not None and (args.form, args.requests) != (None, None):
        raise UsageError("--like cannot be used with --form or --requests")
    is_for_files = args.project is None and args.requests is None
    if not is_for_files and (args.form is not None or args.together):
        raise UsageError("--form and --together cannot be used with --requests or --project")
    has_form = args.form is not None or (is_for_files and None not in (args.like, args.out))
    if not has_form and (given := [name for name in fill_form.FLAGS if getattr(args, name)]):
        raise UsageError(f"--{given[0].replace('_', '-')} needs --form")
    if args.form is not None and args.out is None:
        raise UsageError("--form needs --out, to say where the filled form goes")
    if args.project is None and (args.text_column, args.name_column) != (None, None):
        raise UsageError("--text-column and --name-column need --project")
    if args.project is None and args.new_files:
        raise UsageError("--new-files needs --project")
    if is_for_files and not args.files:
        raise UsageError("name at least one FILE to fill from (- is standard input)")
    if args.requests is not None and args.files:
        raise UsageError("--requests takes no other FILE; each request holds its own context")
    if _inputs(args).count(STDIN) > 1:
        raise UsageError("standard input (-) can be read only once")
    if args.trace is not None and args.project is None:
        check_output("--trace", args.trace, _inputs(args))
    flags.check_model(args.model)


def _write_traces(path: Path, traces: list[dict[str, Trace]]) -> None:
    by_id = {key: trace.to_dict() for key, trace in merge_traces(traces).items()}
    path.write_text(json_line({"version": TRACE_VERSION, "traces": by_id}), encoding="utf-8")
