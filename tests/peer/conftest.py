import pytest

from tests.peer.harness import Namespace


@pytest.fixture
def network():
    """A network of the test's own, with only loopback in it."""
    pytest.importorskip("iroh")
    try:
        namespace = Namespace()
    except (OSError, AttributeError) as error:
        pytest.skip(f"needs a Linux network namespace (unshare, nsenter, ip): {error}")
    yield namespace
    namespace.close()


@pytest.fixture
def host(network, tmp_path):
    def start(*arguments, **keywords):
        return network.outplay("host", *arguments, state=tmp_path / "host", **keywords)

    return start


@pytest.fixture
def join(network, tmp_path):
    def start(*arguments, home="guest", **keywords):
        return network.outplay("join", *arguments, state=tmp_path / home, **keywords)

    return start
