"""`deg models`: the models on this machine."""

import argparse
from pathlib import Path

from deg import registry
from deg.cli.console import emit, emit_text, json_line, say, show_status, stdout_is_utf8
from deg.cli.downloads import Downloader, downloaded, megabytes
from deg.registry import InstalledModel, ModelState, RegistryError
from deg.registry.installed import OnProgress

SUMMARY = "List, download, add, verify, remove, export and import models."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if done, 1 if verify found a fault, 2 if it could not be done."
    parser.set_defaults(act=_list, json=False)
    actions = parser.add_subparsers(metavar="ACTION", help="list, if none is given")

    def action(name: str, act: object, about: str) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=about, description=about, allow_abbrev=False)
        own.set_defaults(act=act)
        return own

    add = action("list", _list, "show each model, its state and its size on disk").add_argument
    add("--json", action="store_true", help="a line of JSON for each")
    add = action("download", _download, "fetch what models lack").add_argument
    add("names", nargs="*", metavar="NAME", help=f"default: {registry.DEFAULT_MODEL}")
    add = action("add", _add, "register a language model or a taught folder").add_argument
    add("name", metavar="NAME", help="what requests will call it")
    add("source", metavar="SOURCE", help="a folder, a GGUF file, or owner/name[/file.gguf][@rev]")
    add("--replace", action="store_true", help="take the name from the model that has it")
    add = action("verify", _verify, "hash models' files again, and print bindings").add_argument
    add("names", nargs="*", metavar="NAME", help="default: all that are on this machine")
    add = action("remove", _remove, "forget a model and delete its downloads").add_argument
    add("name", metavar="NAME")
    add("--keep-files", action="store_true", help="leave its files in the Hugging Face cache")
    add = action("export", _export, "copy a model to a folder, for another machine").add_argument
    add("name", metavar="NAME")
    add("folder", metavar="DIR", type=Path, help="a new or empty folder")
    add = action("import", _import, "take a model from a folder that export made").add_argument
    add("folder", metavar="DIR", type=Path)


def run(args: argparse.Namespace) -> int:
    return int(args.act(args) or 0)


def _list(args: argparse.Namespace) -> None:
    installed_models = registry.installed_models()
    if args.json:
        for model in installed_models:
            emit(json_line(vars(model), not stdout_is_utf8()))
        return
    rows = [("NAME", "STATE", "ON DISK", "FROM"), *map(_row, installed_models)]
    name, state, size = (max(len(row[column]) for row in rows) for column in range(3))
    for row in rows:
        emit_text(f"{row[0]:<{name}}  {row[1]:<{state}}  {row[2]:>{size}}  {row[3]}")


def _row(model: InstalledModel) -> tuple[str, str, str, str]:
    state = model.state.value
    if model.state is ModelState.NOT_DOWNLOADED and model.size_to_download:
        state = f"{megabytes(model.size_to_download)} to download"
    elif model.state is ModelState.READY and not model.calibrated:
        state += ", uncalibrated"
    return model.name, state, megabytes(model.size_on_disk), model.problem or model.origin


def _download(args: argparse.Namespace) -> None:
    for name in args.names or [registry.DEFAULT_MODEL]:
        for part in downloaded(name).parts:
            registry.locate(part)
        say(f"{name} is ready.")


def _add(args: argparse.Namespace) -> None:
    show_status(f"Reading {args.source}")
    fetch = Downloader(offline=False)
    spec = registry.add_model(args.name, args.source, replace=args.replace, fetch=fetch)
    say(f"Added {spec.name}, with the binding {registry.model_binding(spec)}.")


def _verify(args: argparse.Namespace) -> int:
    models = registry.installed_models()
    here = [each.name for each in models if each.size_on_disk or each.state is ModelState.UNUSABLE]
    names, faults = args.names or here, 0
    for name in names:
        try:
            binding = registry.verify_model(name, _progress(f"Verifying {name}"))
        except RegistryError as error:
            say(f"{name}: {error}")
            faults += 1
        else:
            show_status("")
            emit_text(f"{binding}  {name}")
    if not names:
        say("No model is on this machine yet.")
    return int(faults > 0)


def _remove(args: argparse.Namespace) -> None:
    registry.remove_model(args.name, keep_files=args.keep_files)
    is_built_in = args.name in registry.model_names()
    say(f"Removed {args.name}" + ("; it can be downloaded again." if is_built_in else "."))


def _export(args: argparse.Namespace) -> None:
    downloaded(args.name)
    registry.export_model(args.name, args.folder, _progress("Exporting"))
    say(f"Exported {args.name} to {args.folder}.")


def _import(args: argparse.Namespace) -> None:
    say(f"Imported {registry.import_model(args.folder, _progress('Importing')).name}.")


def _progress(doing: str) -> OnProgress:
    return lambda done, total: show_status(f"{doing}: {megabytes(done)} of {megabytes(total)}")
