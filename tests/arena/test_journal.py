import json
from contextlib import closing

import pytest

from outplay.arena.journal import Journal
from outplay.errors import InvalidInput

HEADER = b'{"format": "outplay-test", "version": 1, "seed": 1}\n'


def opened(path, seed=1):
    return closing(Journal(path, "test", {"seed": seed}, lambda fields: fields["n"]))


def test_a_result_is_on_disk_as_soon_as_it_is_added(tmp_path):
    with opened(tmp_path / "out") as journal:
        journal.add({"n": 1})
        assert (tmp_path / "out").read_bytes() == HEADER + b'{"n": 1}\n'


def test_a_file_cut_at_any_byte_loses_only_the_line_that_was_cut(tmp_path):
    path, body = tmp_path / "out", b'{"n": 1}\n{"n": 22}\n'
    for size in range(-1, len(body) + 1):
        path.write_bytes((HEADER + body)[: len(HEADER) + size])
        kept = [1, 22][: body[: max(size, 0)].count(b"}")]
        with opened(path) as journal:
            assert journal.entries == kept
            journal.add({"n": 3})
        assert [json.loads(line).get("n") for line in path.read_text().splitlines()[1:]] == [
            *kept,
            3,
        ]


def test_a_file_saved_by_a_windows_editor_resumes(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"\xef\xbb\xbf" + (HEADER + b'\n {"n": 1} \n\n').replace(b"\n", b"\r\n"))
    with opened(path) as journal:
        assert journal.entries == [1]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"my thesis", "is not an outplay-test file"),
        (b"[" * 3_000_000, "is not an outplay-test file"),
        (HEADER.replace(b'"version": 1', b'"version": 2'), "version 2"),
        (HEADER.replace(b'"seed": 1', b'"seed": 7'), "seed was 7 and is now 1"),
        (HEADER + b'{"n": \n{"n": 2}\n', "Line 2 of .* is damaged"),
        (HEADER + b'{"n": 1}\n{"m": 2}\n', "Line 3 of .* is damaged"),
    ],
    ids=["foreign", "nested", "newer", "other", "cut", "wrong"],
)
def test_a_file_that_cannot_be_resumed_is_refused_and_left_alone(tmp_path, content, words):
    path = tmp_path / "out"
    path.write_bytes(content)
    with pytest.raises(InvalidInput, match=words):
        opened(path)
    assert path.read_bytes() == content


def test_two_runs_cannot_write_one_file(tmp_path):
    with opened(tmp_path / "out"), pytest.raises(InvalidInput, match="Another run"):
        opened(tmp_path / "out")
    with opened(tmp_path / "out") as journal:
        assert journal.entries == []
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize(("name", "words"), [(".", "not a file"), ("no/such", "Cannot write")])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name, words):
    with pytest.raises(InvalidInput, match=words):
        opened(tmp_path / name)
