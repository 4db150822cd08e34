import gc
import os
import tempfile

import pytest

from tests.varied import STYLES, write_game


def pytest_configure(config):
    """Keep the tests' compiled code out of the user's own cache. Workers inherit the folder."""
    if "OUTPLAY_CACHE" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="outplay-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["OUTPLAY_CACHE"] = folder.name
    # What the user has taught the built-in games must not sway a test.
    os.environ["OUTPLAY_DATA"] = os.path.join(os.environ["OUTPLAY_CACHE"], "data")  # noqa: PTH118


def pytest_collection_finish():
    gc.freeze()  # Walking all that the tests import would take a twentieth of their time.


@pytest.fixture(params=["native", "python"])
def backend(request):
    return request.param


@pytest.fixture(params=STYLES)
def varied(request, tmp_path):
    """The file of a game whose `play` changes `self`, and its four moves' notation."""
    if request.param == "array":
        pytest.importorskip("numpy")
    return write_game(tmp_path, request.param), STYLES[request.param][1].split()
