"""A model hub of the test's own, on the loopback interface."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

REVISION = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        self.server.requests.append((self.command, name, self.headers))
        data = self.server.files.get(name)
        self.send_response(403 if data is None else 200)
        self.send_header("Content-Length", str(len(data or b"")))
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", hashlib.sha256(self.server.true.get(name, b"")).hexdigest())
        self.end_headers()
        return data or b""

    def do_GET(self):
        if self.path.startswith("/api/models/"):
            self.server.requests.append((self.command, "listing", self.headers))
            siblings = [{"rfilename": name} for name in self.server.files]
            body = json.dumps({"id": "someone/tiny", "sha": REVISION, "siblings": siblings})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())
            return
        data = self.do_HEAD()
        with suppress(ConnectionError):
            self.wfile.write(data[: 1 << 20])
            if len(data) > 1 << 20:
                self.server.flowing.wait()
                self.wfile.write(data[1 << 20 :])

    def log_message(self, *_):
        pass


@contextmanager
def serving(files, tmp_path, monkeypatch):
    """The server's `files` are what it sends, and `true` what it states the hashes of."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.files, server.true = dict(files), dict(files)
    server.requests, server.flowing = [], threading.Event()
    server.flowing.set()
    endpoint = f"http://127.0.0.1:{server.server_port}"
    template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.flowing.set()
    server.shutdown()
    server.server_close()
