import os
import stat

import pytest

from outplay import InvalidInput
from outplay.files.writing import write_text, write_whole


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_failure_leaves_the_old_content_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "game").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InvalidInput, match=r"Cannot write .*game: No space"):
        write_text(tmp_path / "game", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
def test_a_users_file_keeps_its_permissions_and_a_private_one_is_always_private(tmp_path):
    path = tmp_path / "game"
    path.write_text("old")
    path.chmod(0o664)
    write_text(path, "new")
    assert (path.read_text(), mode(path)) == ("new", 0o664)
    write_whole(path, b"secret", mode=0o600)
    assert (path.read_text(), mode(path)) == ("secret", 0o600)
