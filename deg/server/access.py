"""Who may ask: the Host and Origin headers, and the token."""

import hmac
import ipaddress
import re
import socket
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from deg.server.replies import Refusal

_AUTHORITY = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[0-9a-z._-]+))(?::[0-9]{0,5})?")
_OPEN_PATHS = ("/healthz",)


def is_loopback(host: str) -> bool:
    """No name is resolved, since any but `localhost` could lead anywhere."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


@dataclass(frozen=True)
class Access:
    """Raises `ValueError` if `host`, where the server listens, needs a token that is not given."""

    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    names: tuple[str, ...] = ()
    """Further names that clients may call the server by."""

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise ValueError(
                f"{self.host or 'every address'} is not loopback, so a token is needed"
            )
        if self.token is not None and not re.fullmatch(r"[!-~]+", self.token):
            raise ValueError("the token must be printable ASCII with no spaces, and not empty")

    def refusal(self, path: str, headers: Headers) -> Refusal | None:
        hosts = headers.getlist("host")
        if len(hosts) != 1 or not self._is_own(hosts[0]):
            return Refusal(400, "the Host header is not a name of this server; see --allow-host")
        # A page in the user's browser can post to loopback, though it cannot read the answer.
        origin = headers.get("origin")
        if origin is not None and origin.partition("://")[2].lower() != hosts[0].lower():
            return Refusal(403, "requests from other sites' pages are not served")
        if self.token is not None and path not in _OPEN_PATHS:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            is_right = hmac.compare_digest(given.strip().encode(), self.token.encode())
            if scheme.lower() != "bearer" or not is_right:
                msg = "send the server's token, as Authorization: Bearer TOKEN"
                return Refusal(401, msg, {"WWW-Authenticate": "Bearer"})
        return None

    def _is_own(self, authority: str) -> bool:
        """A site can point its own name at this machine, so no unknown name is answered."""
        if (match := _AUTHORITY.fullmatch(authority.lower())) is None:
            return False
        host = (match["v6"] or match["name"]).removesuffix(".")
        if is_loopback(host) or host in map(str.lower, self.names):
            return True
        own = (self.host.lower(), socket.gethostname().lower())
        return not is_loopback(self.host) and (_address(host) is not None or host in own)


class AccessMiddleware:
    """Checks every request with an `Access` before the application sees it."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None
        if scope["type"] == "http":
            refusal = self._access.refusal(scope["path"], Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send)
