import sys

import pytest

from tests.support.host import Claude, as_plugin
from tests.support.world import REPOSITORY, World


@pytest.fixture(params=["plugin", "standalone"])
def claude(request, tmp_path):
    world = World(tmp_path / "First Last" / "é (x)")
    if request.param == "plugin":
        return as_plugin(world)
    done = world.with_env(RECALL_PYTHON=sys.executable).call(REPOSITORY / "install.sh", ".")
    assert done.returncode == 0, done.stderr
    return Claude(world)
