"""The slash commands that people type."""

from tests.support.world import REPOSITORY
from tests.surface.facts import about


def observe(world):
    world.run("install")
    found = set()
    for case, folder in (("plugin", REPOSITORY), ("claude", world.root / ".claude")):
        for skill in folder.glob("skills/*/SKILL.md"):
            found |= about(case, "offers", skill.parent.name)
    return found
