import sys

import pytest

from deg_app.state import cuda_notice


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes this process look frozen, on a machine with those cards."""

    def install(torch="2.13.0+cpu", cards=1, homepage=""):
        (tmp_path / f"bundle/torch-{torch}.dist-info").mkdir(parents=True)
        (tmp_path / "bundle/homepage").write_text(homepage)
        for number in range(cards):
            (tmp_path / f"gpus/{number}").mkdir(parents=True)
        monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path / "bundle"), raising=False)
        monkeypatch.setattr(cuda_notice, "_LINUX_CARDS", tmp_path / "gpus")
        monkeypatch.delenv("SYSTEMROOT", raising=False)

    return install


def test_an_unused_card_is_mentioned_until_the_user_says_enough(install, launch):
    install(homepage="https://example.org/releases")
    user = launch()
    assert "deg-desk-cuda, at https://example.org/releases." in user.words()
    user.click("Do Not Show Again")
    user.settle()
    assert "NVIDIA" not in user.words()
    user.close()
    assert "NVIDIA" not in launch().words()


@pytest.mark.parametrize("machine", [{"cards": 0}, {"torch": "2.13.0+cu130"}])
def test_nothing_is_said_if_no_card_goes_unused(install, machine):
    install(**machine)
    assert cuda_notice.unused_card_notice(print) is None


def test_on_windows_the_driver_is_a_library(install, tmp_path, monkeypatch):
    install(cards=0)
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path))
    assert cuda_notice.unused_card_notice(print) is None
    (tmp_path / "System32").mkdir()
    (tmp_path / "System32/nvcuda.dll").touch()
    assert "where you got this one" in cuda_notice.unused_card_notice(print).text
