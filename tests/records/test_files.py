import os

import pytest

import outplay
from outplay import records


@pytest.mark.parametrize(
    ("game", "moves", "name", "begins"),
    [
        ("reversi", "f5", "game.SGF", "(;"),
        ("reversi", "f5", "game.txt", "f5"),
        ("reversi", "f5", "game.obf", "---"),
        ("gomoku", "h8", "game.psq", "Piskvorky"),
        ("connect4", "4", "game.txt", "4"),
        ("tictactoe", "b2", "game.txt", "{"),
        ("reversi", "f5", "game", "{"),
    ],
)
def test_the_extension_chooses_the_format(tmp_path, game, moves, name, begins):
    match = outplay.new_match(game, moves=moves)
    records.save(match, tmp_path / name)
    assert (tmp_path / name).read_text().startswith(begins)
    assert records.resume(records.load(tmp_path / name)).position == match.position


def test_a_failed_save_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    path = tmp_path / "game.json"
    path.write_text("old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(outplay.InvalidInput, match="No space left"):
        records.save(outplay.new_match(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_saving_keeps_a_link_and_the_files_mode(tmp_path):
    target, link = tmp_path / "game.json", tmp_path / "link.json"
    target.touch(0o600)
    link.symlink_to(target)
    records.save(outplay.new_match(moves="b2"), link)
    assert link.is_symlink()
    assert (target.stat().st_mode & 0o777, records.load(target).moves) == (0o600, ("b2",))


def test_errors_name_the_file(tmp_path):
    (tmp_path / "big.txt").write_text("4" * (records.MAX_BYTES + 1))
    with pytest.raises(outplay.InvalidInput, match=r"big\.txt: The record is larger"):
        records.load(tmp_path / "big.txt")
    with pytest.raises(outplay.InvalidInput, match=r"Cannot read .*none\.json: No such file"):
        records.load(tmp_path / "none.json")
    with pytest.raises(outplay.InvalidInput, match=r"Cannot write .*: Is a directory"):
        records.save(outplay.new_match(), tmp_path)
