"""For tests that install packages."""

import shutil
import sys
from pathlib import Path

from tests.support.world import REAL_HOME, World

UV = str(Path(sys.executable).parent / "uv")


def online_world(folder):
    """An awkward path, and this machine's way to PyPI, which may be set in the real home."""
    world = World(folder / "First Last" / "é (x)")
    for name in (".config/pip", ".pip", ".config/uv"):
        if (REAL_HOME / name).is_dir():
            shutil.copytree(REAL_HOME / name, world.home / name)
    return world
