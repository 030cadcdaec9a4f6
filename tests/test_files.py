import os
import stat

import pytest

from deg.files import replacing, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(path) as draft:
        draft.write_text("new")
        raise OSError("full")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="only POSIX has these modes")
def test_a_private_file_is_its_owners_and_a_replaced_one_keeps_its_mode(tmp_path):
    path = tmp_path / "a.txt"
    write_atomically(path, b"1", private=True)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o640)
    write_atomically(path, b"2", private=True)
    assert (stat.S_IMODE(path.stat().st_mode), path.read_bytes()) == (0o640, b"2")
