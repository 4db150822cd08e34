import os
import tempfile

import pytest


def pytest_configure(config):
    """Keep the tests' compiled code out of the user's own cache. Workers inherit the folder."""
    if "OUTPLAY_CACHE" not in os.environ:
        folder = tempfile.TemporaryDirectory(prefix="outplay-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["OUTPLAY_CACHE"] = folder.name


@pytest.fixture(params=["native", "python"])
def backend(request):
    return request.param
