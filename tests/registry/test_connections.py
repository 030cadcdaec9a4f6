"""Downloads through proxies and TLS, all on the loopback interface."""

import os
import socket
import ssl
import threading
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from huggingface_hub import close_session, constants

from deg.registry import RegistryError, download, locate

from .hub import Hub, serving
from .test_downloads import FILES, PART


class Socks(BaseRequestHandler):
    """Accepts any address as its own, and answers there as the hub."""

    def handle(self):
        self.request.recv(64)
        self.request.sendall(b"\5\0")
        self.request.recv(512)
        self.request.sendall(bytes([5, self.server.reply, 0, 1, *[0] * 6]))
        if not self.server.reply:
            self.server.passed += 1
            Hub(self.request, self.client_address, self.server.hub)


class Handshake(BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            self.server.tls.wrap_socket(self.request, server_side=True).close()


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    close_session()  # The client reads its settings once.
    connect = socket.create_connection
    with serving(FILES, tmp_path, monkeypatch) as server, ExitStack() as opened:
        # The client leaves a socket open when a SOCKS proxy refuses it.
        monkeypatch.setattr(
            socket, "create_connection", lambda *a, **k: opened.enter_context(connect(*a, **k))
        )
        yield server
    close_session()


@pytest.fixture
def listener(request, hub):
    with ThreadingTCPServer(("127.0.0.1", 0), request.param) as server:
        server.daemon_threads = True  # closing does not wait for a client that stays connected
        server.hub, server.reply, server.passed = hub, 0, 0
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def reason():
    with pytest.raises(RegistryError) as caught:
        download([PART])
    return str(caught.value)


@pytest.mark.parametrize("listener", [Socks], indirect=True)
def test_a_socks_proxy_is_used_and_its_refusal_is_named(listener, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://{listener.address}")
    listener.reply = 2
    assert "the proxy refused the connection" in reason()
    listener.reply = 0
    download([PART])
    assert locate(PART).is_dir() and listener.passed


@pytest.mark.parametrize(
    ("scheme", "words"), [("socks4", "must start with http://"), ("http", "the proxy's address")]
)
def test_a_bad_proxy_is_named_without_its_password(monkeypatch, scheme, words):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        port = unanswered.getsockname()[1]
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:made-up@127.0.0.1:{port}")
    said = reason()
    assert words in said and "made-up" not in said


@pytest.mark.parametrize("listener", [Handshake], indirect=True)
def test_an_unknown_certificate_is_named(listener, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=hub")
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "hub.pem").write_bytes(certificate.public_bytes(pem) + secret)
    listener.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    listener.tls.load_cert_chain(tmp_path / "hub.pem")
    template = f"https://{listener.address}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    assert "certificate is not trusted" in reason()


def test_a_certificate_is_named_whatever_the_system_calls_it(monkeypatch):
    def refuse(*_, **__):
        error = ssl.SSLCertVerificationError("A chain terminated in an untrusted root.\r\n")
        error.verify_message = error.args[0]  # as truststore raises it on Windows and macOS
        raise error

    monkeypatch.setattr(socket, "create_connection", refuse)
    assert "not trusted (A chain terminated in an untrusted root); check" in reason()


def test_a_missing_file_of_certificates_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    assert "gone.pem, which is not a file" in reason()
