import pytest

from tests.support.world import World


@pytest.fixture
def remote(world):
    world.git("init", "-q", "--bare", path := world.folder / "remote.git")
    return path


@pytest.fixture
def desk(world):
    world.commit("First")
    return world


@pytest.fixture
def laptop(desk):
    """Another home, with a clone under another name."""
    other = World(desk.folder / "laptop", "store-front")
    other.git("pull", "-q", desk.root, "main")
    return other
