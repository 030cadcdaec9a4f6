from deg_app.state import cuda_notice


def test_an_unused_card_is_mentioned_until_the_user_says_enough(launch, monkeypatch):
    monkeypatch.setattr(cuda_notice, "unused_card_advice", lambda: "Your NVIDIA card is idle.")
    user = launch()
    assert "Your NVIDIA card is idle." in user.words()
    user.click("Do Not Show Again")
    user.settle()
    assert "NVIDIA" not in user.words()
    user.close()
    assert "NVIDIA" not in launch().words()
