"""`deg serve`: the fill over HTTP."""

import argparse
import logging
import os
import re
from contextlib import suppress

from deg.api import FillOptions, RequestError
from deg.api.lists import ListError
from deg.cli import engines, extras, flags
from deg.cli.console import UsageError, say
from deg.exchange.lookup_files import LookupFiles
from deg.limits import MAX_BODY_BYTES, QUEUE_SIZE

SUMMARY = "Answer POST /v1/fill over HTTP, on this machine alone unless told otherwise."

TOKEN_VARIABLE = "DEG_SERVER_TOKEN"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, default=8000, metavar="N", help="default 8000; 0 takes a free one")
    add("--host", default="127.0.0.1", metavar="ADDRESS", help="any but loopback needs a token")
    add("--token", help=f"that clients must send (default: ${TOKEN_VARIABLE}, which is safer)")
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a further name that the Host header may give; may be repeated",
    )
    add(
        "--queue",
        type=flags.positive,
        default=QUEUE_SIZE,
        metavar="N",
        help=f"requests held at once; more get 429 (default {QUEUE_SIZE})",
    )
    add(
        "--max-body",
        type=flags.positive,
        default=MAX_BODY_BYTES,
        metavar="BYTES",
        help=f"a larger request gets 413 (default {MAX_BODY_BYTES // 2**20} MiB)",
    )
    add("--null-margin", type=float, metavar="NATS", help="for requests that set none (default 0)")
    add("--quiet", action="store_true", help="log no line for each request")
    flags.add_lookup_flag(parser)
    flags.add_engine_flags(parser)


def run(args: argparse.Namespace) -> int:
    extras.require("serve", "deg serve")
    from deg.server import listening
    from deg.server.access import Access
    from deg.server.app import create_app, log

    token = os.environ.get(TOKEN_VARIABLE) or None if args.token is None else args.token
    try:
        FillOptions(null_margin=args.null_margin)
        access = Access(args.host, token, tuple(args.allow_host))
    except RequestError:
        raise UsageError("--null-margin must be a finite number") from None
    except ValueError as error:
        raise UsageError(f"{error}; set {TOKEN_VARIABLE} or give --token") from None
    try:
        tables = LookupFiles(dict(args.lookup)).every_sheet()
    except ListError as error:
        raise UsageError(f"--lookup: {error}") from None
    try:
        listener = listening.listen(args.host, args.port)
    except (OSError, TypeError, ValueError) as error:
        raise UsageError(f"cannot listen on {args.host}, port {args.port}: {error}") from None
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.WARNING if args.quiet else logging.INFO)
    with listener:
        app = create_app(engines.load(args), access, args.queue, args.max_body, tables)
        say(f"Serving on {listening.url_of(listener)}. Ctrl-C stops it.")
        with suppress(KeyboardInterrupt):  # uvicorn raises it again, once it has stopped cleanly
            listening.make_server(app).run([listener])
    return 0


def _port(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65_535:
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)
