"""A file pattern that is typed in a subfolder."""

import pytest

from recall_md import Recall, RecallError


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("gen/**", "web/gen/**"),
        ("new/*.ts", "web/new/*.ts"),
        ("./index.ts", "web/index.ts"),
        ("../Makefile", "/Makefile"),
        ("{root}/db/**", "db/**"),
        ("db/**", "db/**"),
        ("web/gen/**", "web/gen/**"),
        ("/gen/**", "/gen/**"),
        ("*.lock", "*.lock"),
        ("**/gen", "**/gen"),
    ],
)
def test_it_is_stored_from_the_root(world, typed, stored):
    for name in ("gen/a", "web/gen/a", "db/a"):
        world.put(name, "")
    memory = Recall(world.root / "web")
    [entry] = memory.promote(memory.write("A rule").id, paths=typed.format(root=world.root))
    assert entry.paths == (stored,)


def test_one_outside_the_project_is_refused(world):
    with pytest.raises(RecallError, match="outside the project"):
        Recall().edit(Recall().write("A rule").id, paths="../other/**")
