import pytest

from deg.cli.console import UsageError, check_output


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    source, link = tmp_path / "form.docx", tmp_path / "link.docx"
    source.write_text("blank")
    link.hardlink_to(source)
    with pytest.raises(UsageError, match="would overwrite"):
        check_output("--out", link, [None, source])
    check_output("--out", tmp_path / "new.docx", [source])
