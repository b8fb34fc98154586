import pytest

from recall_md import Recall
from recall_md.store import hooklog


@pytest.fixture
def team(scene):
    """A project after `init`. What a change has brought with it is gathered in `remarks`."""
    scene.person.init()
    scene.remarks = []
    scene.person = Recall(scene.world.root, on_remark=scene.remarks.append)
    yield scene
    assert hooklog.failures() == []


@pytest.fixture(params=["claude", "agents"])
def to(request):
    return request.param
