import sys

import pytest

import outplay
from outplay.errors import require


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(outplay.OutplayError, match=r'pip install ".\[openspiel\]"'):
        require("pyspiel", "openspiel")
