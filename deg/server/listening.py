"""The socket, and uvicorn on it."""

import socket

import uvicorn
from starlette.types import ASGIApp

_GRACE = 30  # seconds for the requests in hand, once told to stop


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free. Raises `OSError`."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family)


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: ASGIApp) -> uvicorn.Server:
    """Its `run` takes the sockets."""
    config = uvicorn.Config(
        app,
        access_log=False,  # it holds each URL, where a client may have put anything
        log_config=None,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE,
    )
    return uvicorn.Server(config)
