"""A real server on a free loopback port, with an engine that needs no model."""

import http.client
import json
import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import httpx
import jsonschema
import pytest

from deg.api import ModelUnavailable, RequestError, parse_fill_request
from deg.api.events import Progress
from deg.exchange.lookup_files import LookupFiles
from deg.server import app, listening
from deg.server.access import Access

from ..project.scripted import INVOICE, CheckingEngine, ScriptedEngine, schema

SCHEMA = json.loads(schema())
PATIENCE = 20


class HeldEngine(ScriptedEngine):
    """It works until it is let go, or cancelled."""

    def __init__(self):
        super().__init__()
        self.go, self.started, self.ended = (threading.Event() for _ in range(3))

    def run(self, request, pins=()):
        self.started.set()
        try:
            while not self.go.wait(0.01):
                yield Progress("Reading", 0)
            yield from super().run(request, pins)
        finally:
            self.ended.set()


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(engine=None, access=None, **limits):
            application = app.create_app(engine or ScriptedEngine(), access or Access(), **limits)
            listener = stack.enter_context(listening.listen("127.0.0.1", 0))
            server = listening.make_server(application)
            url = listening.url_of(listener)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            client = httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False, verify=False)
            return stack.enter_context(client)

        yield start


def body(context=INVOICE, **more):
    return {"context": context, "schema": SCHEMA} | more


def fill(client, context=INVOICE, headers=None):
    return client.post("/v1/fill", content=json.dumps(body(context)), headers=headers)


def error_of(reply):
    error = reply.json()["error"]
    assert error["status"] == reply.status_code
    return error["status"], error["type"]


def raw(client):
    return closing(http.client.HTTPConnection("127.0.0.1", client.base_url.port, timeout=PATIENCE))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_fill_is_the_contracts_response_and_fits_the_openapi_document(serve):
    client = serve()
    reply = fill(client, INVOICE + "note: caf\xe9 \ud800")
    expected = ScriptedEngine().fill(parse_fill_request(body(INVOICE + "note: caf\xe9 \ud800")))
    assert (reply.status_code, reply.json()) == (200, expected.to_dict())
    document = client.get("/openapi.json").json()
    assert document["paths"].keys() == {"/v1/fill", "/v1/models", "/healthz"}
    described = document["components"]["schemas"]
    for name, entries in [("Field", "fields"), ("Array", "arrays")]:
        assert (
            described[name]["properties"].keys()
            == next(iter(reply.json()[entries].values())).keys()
        )
    for name, value in [
        ("FillRequest", body(options=parse_fill_request(body()).options.to_dict())),
        ("FillResponse", reply.json()),
        ("Error", fill(client, "").json()),
    ]:
        jsonschema.validate(value, {"$ref": f"#/components/schemas/{name}", **document})


def test_a_bad_request_gets_all_its_faults(serve):
    bad = body("", model="/a/path", options={"top_k": 1}, pins=[])
    with pytest.raises(RequestError) as expected:
        parse_fill_request(bad)
    reply = serve().post("/v1/fill", json=bad)
    assert (reply.status_code, reply.json()) == (422, expected.value.body())
    assert len(expected.value.errors) == 4


def test_any_body_gets_a_reason(serve):
    client = serve()
    for content, reason in [
        (b"", "not a whole JSON request"),
        (b'{\n"context": oops}', "line 2"),
        (b"[]", "must be a JSON object"),
        (b'{"context": "caf\xe9"}', "not utf-8 text"),
        (b"[" * 100_000, "nested"),
        (json.dumps(body(float("nan"))), "finite"),
    ]:
        reply = client.post("/v1/fill", content=content)
        assert error_of(reply) == (422, "invalid_request")
        assert reason in reply.text
    for encoding in ("utf-8-sig", "utf-16"):
        assert client.post("/v1/fill", content=json.dumps(body()).encode(encoding)).is_success


def test_models_health_and_unknown_routes(serve):
    client = serve()
    first = client.get("/v1/models").json()["data"][0]
    assert (first["id"], first["default"]) == ("deg-latest", True)
    assert client.get("/healthz").json() == {"status": "ok", "queued": 0}
    assert error_of(client.get("/v1/fill")) == (405, "method_not_allowed")
    assert error_of(client.get("/docs")) == (404, "not_found")


def test_failures_have_their_status_and_no_text_is_logged(serve, caplog, capfd):
    class Failing(ScriptedEngine):
        def run(self, request, pins=()):
            if "away" in request.context_text:
                raise ModelUnavailable("not here")
            if "crash" in request.context_text:
                raise KeyError(request.context_text)
            return super().run(request, pins)

    client = serve(Failing())
    with caplog.at_level(logging.DEBUG):
        assert error_of(fill(client, "SECRET away")) == (503, "model_unavailable")
        assert error_of(fill(client, "SECRET crash")) == (500, "fill_failed")
        assert client.post("/v1/fill?SECRET", content="SECRET").status_code == 422
        assert fill(client, "note: SECRET").is_success
    logged = [r.getMessage() for r in caplog.records if not r.name.startswith("http")]
    assert sum("POST /v1/fill" in line for line in logged) == 4
    assert "SECRET" not in "".join([*logged, *capfd.readouterr()])


def test_only_its_own_names_and_pages_are_answered(serve):
    client = serve(access=Access(names=("Desk.test",)))
    for host in ("localhost:80", "[::1]:9", "127.0.0.1", "desk.test"):
        assert client.get("/healthz", headers={"Host": host}).is_success
    for host in ("other.test", "localhost.other.test", "127.0.0.1@other.test", "192.0.2.1", ""):
        assert error_of(fill(client, headers={"Host": host})) == (400, "bad_request")
    assert error_of(fill(client, headers={"Origin": "http://other.test"})) == (403, "forbidden")
    assert fill(client, headers={"Origin": str(client.base_url).rstrip("/")}).is_success


def test_a_token_guards_all_but_the_health_check(serve):
    client = serve(access=Access(token="open-sesame"))
    for given in (b"Bearer wrong", b"Basic open-sesame", b"Bearer caf\xe9", b""):
        assert error_of(fill(client, headers={"Authorization": given})) == (401, "unauthorized")
    assert client.get("/v1/models").headers["WWW-Authenticate"] == "Bearer"
    assert client.get("/healthz").is_success
    assert fill(client, headers={"Authorization": "Bearer open-sesame"}).is_success


def test_too_large_a_body_is_refused_however_it_comes(serve):
    client = serve(max_body=2000)
    assert error_of(fill(client, "a" * 2000)) == (413, "request_too_large")
    assert client.post("/v1/fill", content=iter([b" " * 1500] * 2)).status_code == 413
    with raw(client) as connection:  # it reads nothing until it has sent all
        connection.request("POST", "/v1/fill", b" " * 20_000_000, {"Connection": "close"})
        with connection.getresponse() as reply:
            assert reply.status == 413
    with raw(client) as connection:
        connection.request("POST", "/v1/fill", headers={"Content-Length": str(10**12)})
        with connection.getresponse() as reply:
            assert reply.status == 413
    assert fill(client).is_success


def test_twenty_clients_at_once_are_answered_rightly_or_told_to_retry(serve):
    engine = HeldEngine()
    client = serve(engine, queue_size=6)
    refused = []

    def ask(number):
        while (reply := fill(client, f"number: {number}")).status_code == 429:
            assert int(reply.headers["Retry-After"]) >= 1
            refused.append(number)
            engine.go.wait(PATIENCE)
        return reply.json()["result"]["number"]

    with ThreadPoolExecutor(20) as clients:
        answers = clients.map(ask, range(20))
        try:
            until(lambda: len(refused) == 14)
            assert client.get("/healthz").json()["queued"] == 6
        finally:
            engine.go.set()
        assert list(answers) == [str(number) for number in range(20)]
    assert len(engine.seen) == 20


def test_a_client_that_leaves_gives_up_its_fill(serve):
    engine = HeldEngine()
    client = serve(engine, queue_size=1)
    with raw(client) as connection:
        connection.request("POST", "/v1/fill", json.dumps(body()))
        assert engine.started.wait(PATIENCE)
        connection.sock.shutdown(socket.SHUT_RDWR)
    assert engine.ended.wait(PATIENCE)
    engine.go.set()
    assert fill(client, "number: 7").is_success
    assert engine.seen == ["number: 7"]


def test_a_body_that_stalls_gives_up_its_place(serve, monkeypatch):
    monkeypatch.setattr(app, "STALL_SECONDS", 0.05)
    client = serve(queue_size=1)
    with raw(client) as connection:
        connection.request("POST", "/v1/fill", b"{", {"Content-Length": "9"})
        with connection.getresponse() as reply:
            assert reply.status == 408
    assert client.get("/healthz").json()["queued"] == 0


def test_a_request_can_use_only_the_lists_that_the_server_started_with(
    serve, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for name in ("firms", "other"):
        (tmp_path / f"{name}.csv").write_text("Name,Town\nAcme,Leeds\n")
    client = serve(CheckingEngine(), tables=LookupFiles(["firms.csv"]).every_sheet())
    (tmp_path / "firms.csv").unlink()

    def look_up(name):
        firm = {"type": "string", "x-deg-lookup": {"list": name, "column": "Name"}}
        asked = {"context": "firm: ACME", "schema": {"properties": {"firm": firm}}}
        return client.post("/v1/fill", content=json.dumps(asked))

    assert look_up("firms").json()["result"] == {"firm": "Acme"}
    for name in ("other", "other.csv", str(tmp_path / "other.csv")):
        assert error_of(look_up(name)) == (422, "invalid_request")
