import os
import time
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from tests.support.days import stay_clear_of_midnight
from tests.support.scene import Scene
from tests.support.world import World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    """Put this process in the zone of every `World`. Setting `TZ` alone would not move it."""
    os.environ["TZ"] = "UTC"
    if hasattr(time, "tzset"):  # Windows has none
        time.tzset()


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch):
    """A throwaway home and a git project. No test can reach the real home, in or out of process."""
    stay_clear_of_midnight()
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


@pytest.fixture
def scene(world):
    """The same, worked on in this process."""
    with closing(Scene(world)) as scene:
        yield scene
