"""The routes. What is logged is a fill's status and duration, and never anything that it held."""

import asyncio
import json
import logging
import time
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from starlette.exceptions import HTTPException
from starlette.responses import Response

from deg import registry
from deg.api import FillError, FillFailed, FillRequest, parse_fill_request
from deg.api.decoding import decode_json, refusal
from deg.api.lists import HeldLists, LookupTable
from deg.limits import MAX_BODY_BYTES, QUEUE_SIZE
from deg.project.fill_all import FillRunner
from deg.schema.plan import ListName
from deg.server import openapi
from deg.server.access import Access, AccessMiddleware
from deg.server.queue import FillQueue, QueueFull
from deg.server.replies import BODY_READ, JsonReply, Refusal

STALL_SECONDS = 30
"""A body that stops arriving for this long gives up its place in the queue."""

_CLIENT_LEFT = 499  # as nginx logs it; nobody receives it

log = logging.getLogger("deg.server")


def create_app(
    engine: FillRunner,
    access: Access,
    queue_size: int = QUEUE_SIZE,
    max_body: int = MAX_BODY_BYTES,
    tables: Mapping[ListName, LookupTable] | None = None,
) -> FastAPI:
    """`tables` are all that a request can look values up in; it never has a file read."""
    lists = HeldLists(tables or {}, "a server has only those that it was started with (--lookup)")
    queue = FillQueue(engine, queue_size)
    app = FastAPI(
        title="DEG Desk",
        summary="Fill a JSON Schema from a context, with the evidence for every value.",
        version=version("deg-desk"),
        # FastAPI's pages of documentation load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        default_response_class=JsonReply,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(AccessMiddleware, access=access)

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> Response:
        return Refusal(error.status_code, error.detail.lower(), error.headers)

    @app.post("/v1/fill", operation_id="fill", openapi_extra=openapi.FILL)
    async def fill(request: Request) -> Response:
        """Fill a schema from a context."""
        started = time.monotonic()
        try:
            with queue.place():
                reply = await _answer(request, queue, max_body, lists)
        except QueueFull:
            msg = f"the queue is full, with {queue.size:,} waiting; try again"
            reply = Refusal(429, msg, {"Retry-After": str(queue.retry_after)})
        log.info("POST /v1/fill %d in %.1f s", reply.status_code, time.monotonic() - started)
        return reply

    @app.get("/v1/models", operation_id="models", openapi_extra=openapi.MODELS)
    def models() -> Response:
        """The names that a request may give as its model."""
        return JsonReply({"object": "list", "data": list(map(_model, registry.model_names()))})

    @app.get("/healthz", operation_id="health", openapi_extra=openapi.HEALTH)
    async def health() -> Response:
        """Answers at once, even during a fill."""
        return JsonReply({"status": "ok", "queued": queue.held})

    openapi.complete(app.openapi(), needs_token=access.token is not None)
    return app


async def _answer(request: Request, queue: FillQueue, max_body: int, lists: HeldLists) -> Response:
    body = await _body(request, max_body)
    if isinstance(body, Response):
        return body
    filling = asyncio.ensure_future(_filled(body, queue, lists))
    leaving = asyncio.ensure_future(request.receive())  # after the body, only a disconnect comes
    try:
        await asyncio.wait((filling, leaving), return_when=asyncio.FIRST_COMPLETED)
        return filling.result() if filling.done() else Response(status_code=_CLIENT_LEFT)
    finally:
        filling.cancel()
        leaving.cancel()


async def _filled(body: bytes, queue: FillQueue, lists: HeldLists) -> Response:
    try:
        response = await queue.fill(await asyncio.to_thread(_parse, body, lists))
        return JsonReply(response.to_dict())
    except FillError as error:
        return JsonReply(error.body(), error.status)
    except Exception as error:
        # Its message may quote the document, so only the client that sent that is told.
        log.error("a fill failed with %s", type(error).__name__)
        return JsonReply(FillFailed(f"failed: {error!r}").body(), FillFailed.status)


async def _body(request: Request, most: int) -> bytes | Response:
    too_large = Refusal(413, f"the request's body is over the limit of {most:,} bytes")
    if int(request.headers.get("content-length", 0)) > most:
        return too_large
    body = bytearray()
    while not request.scope.get(BODY_READ):
        try:
            async with asyncio.timeout(STALL_SECONDS):
                message = await request.receive()
        except TimeoutError:
            msg = f"nothing more of the request came in {STALL_SECONDS} seconds"
            return Refusal(408, msg, {"Connection": "close"})
        if message["type"] == "http.disconnect":
            return Response(status_code=_CLIENT_LEFT)
        request.scope[BODY_READ] = not message.get("more_body")
        body += message.get("body", b"")
        if len(body) > most:
            return too_large
    return bytes(body)


def _parse(body: bytes, lists: HeldLists) -> FillRequest:
    try:
        text = body.decode(json.detect_encoding(body), "surrogatepass")
    except UnicodeDecodeError as error:
        raise refusal(f"the body is not {error.encoding} text, at byte {error.start:,}") from None
    return parse_fill_request(decode_json("the body", text), lists)


def _model(name: str) -> dict[str, Any]:
    try:
        is_here = not registry.missing_parts(registry.find_model(name))
    except registry.RegistryError:
        is_here = False
    is_default = name == registry.DEFAULT_MODEL
    return {"id": name, "object": "model", "default": is_default, "downloaded": is_here}
