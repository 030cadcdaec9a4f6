"""Bodies as the server sends them, and the refusals that only HTTP has."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

BODY_READ = "deg.body_read"
"""Set in a request's scope once the last of its body has been taken."""

_LINGER = 5  # seconds
_TYPES = {413: "request_too_large", 429: "queue_full"}


class JsonReply(Response):
    media_type = "application/json"

    def render(self, content: object) -> bytes:
        try:
            return json.dumps(content, ensure_ascii=False, allow_nan=False).encode()
        except UnicodeEncodeError:  # a lone surrogate can only be written as an escape
            return json.dumps(content, allow_nan=False).encode()


class Refusal(JsonReply):
    """An error body for a request that may still be arriving."""

    def __init__(self, status: int, msg: str, headers: Mapping[str, str] | None = None) -> None:
        kind = _TYPES.get(status) or HTTPStatus(status).name.lower()
        error = {"type": kind, "status": status, "detail": [{"loc": [], "msg": msg}]}
        super().__init__({"error": error}, status, headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = {"status": self.status_code, "headers": self.raw_headers}
        await send({"type": "http.response.start", **start})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        # Closing on a client that is still sending resets the connection before it reads the reply.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER):
                while not scope.get(BODY_READ) and (await receive()).get("more_body"):
                    pass
        await send({"type": "http.response.body", "body": b""})
