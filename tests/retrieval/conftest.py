from contextlib import closing

import pytest

from tests.support.scene import Scene


@pytest.fixture
def scene(world):
    with closing(Scene(world)) as scene:
        yield scene
