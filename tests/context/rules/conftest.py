import pytest

from recall_md.store import hooklog
from tests.support.worker import Worker


@pytest.fixture
def agent(scene):
    """In its first turn. A hook that fails says nothing, which must not pass for a no."""
    yield Worker(scene.world).prompt()
    assert hooklog.failures() == []
