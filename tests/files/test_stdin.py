import io

import pytest

from outplay.files.stdin import MAX_LINE, read_line


def lines(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    return list(iter(read_line, None))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_are_read_in_any_usual_encoding(monkeypatch, encoding):
    assert lines(monkeypatch, "é\n\nlast".encode(encoding)) == ["é", "", "last"]


@pytest.mark.parametrize("size", [MAX_LINE, MAX_LINE + 1, 12_287, 12_288, 100_000])
@pytest.mark.parametrize("after", [b"", b"\nnext\n"])
def test_a_long_line_is_cut_and_the_next_is_whole(monkeypatch, size, after):
    found = lines(monkeypatch, b"first\n" + b"x" * size + after)
    assert found == ["first", "x" * min(size, MAX_LINE + 1), *after.decode().split()]
