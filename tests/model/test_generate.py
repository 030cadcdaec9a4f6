from pathlib import Path

import pytest

from deg.model import parse_generate


@pytest.mark.parametrize("text", ["self", "base", "moe"])
def test_plain_modes(text):
    mode = parse_generate(text)
    assert (mode.name, mode.adapter, str(mode)) == (text, None, text)


def test_an_adapter_folder_may_hold_a_colon_and_need_not_exist_yet():
    mode = parse_generate("base+lora:C:/my adapter")
    assert (mode.name, mode.adapter) == ("base+lora", Path("C:/my adapter"))


@pytest.mark.parametrize("text", ["", "lora", "base:x", "base+lora", "base+lora: "])
def test_anything_else_names_the_right_spelling(text):
    with pytest.raises(ValueError, match=r"base\+lora:<dir>"):
        parse_generate(text)
