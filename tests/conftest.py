import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.world import World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch):
    """A throwaway home and a git project. No test can reach the real home, in or out of process."""
    world = World(tmp_path)
    for name in os.environ.keys() - world.env.keys():
        monkeypatch.delenv(name)
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(world.root)
    return world


@pytest.fixture
def shop(world):
    """The same, after `recall init`."""
    world.run("init")
    return world
