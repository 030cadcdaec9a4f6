import socket

import pytest
from starlette.datastructures import Headers

from deg.cli import extras, serve
from deg.cli.main import main
from deg.server import listening
from deg.server.access import Access


@pytest.fixture
def refused(monkeypatch, capsys):
    """The message of a `deg serve` that must stop before it opens any socket."""
    monkeypatch.delenv(serve.TOKEN_VARIABLE, raising=False)
    monkeypatch.setattr(listening, "listen", lambda *_: pytest.fail("it went on to listen"))

    def run(*args):
        assert main(["serve", *args]) == 2
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "desk.test"])
def test_any_address_but_loopback_needs_a_token(refused, host):
    assert "a token is needed" in refused("--host", host)
    assert "not empty" in refused("--host", host, "--token", "")


def test_off_loopback_it_answers_to_addresses_but_not_to_unknown_names():
    access = Access("0.0.0.0", "t")
    assert access.refusal("/healthz", Headers({"host": "192.0.2.1:8000"})) is None
    assert access.refusal("/healthz", Headers({"host": "other.test"})).status_code == 400


def test_a_bad_margin_is_named(refused):
    assert "--null-margin" in refused("--null-margin", "nan")


def test_a_missing_extra_gives_the_command_that_installs_it(refused, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert 'pip install ".[serve]"' in refused()


def test_a_port_that_is_taken_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["serve", "--port", port]) == 2
    assert f"cannot listen on 127.0.0.1, port {port}" in capsys.readouterr().err
