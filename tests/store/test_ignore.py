"""Our blocks in ignore files, and our own folder's."""

import pytest

from recall_md.api.recall import Recall
from recall_md.store import inventory
from recall_md.store.ignore import with_block

TITLE, END = "# recall-md: logs\n", "# recall-md: end\n"
OTHER = f"# recall-md: wiring\n/hooks\n{END}"


@pytest.mark.parametrize("after", ["", "*.env\n", "\n# Mine\n*.env\n", f"*.env\n{OTHER}", OTHER])
@pytest.mark.parametrize("end", [END, ""])
def test_only_our_block_is_replaced_even_if_its_end_was_deleted(end, after):
    text = f"*.log\n{TITLE}/old\n/kept\n{end}{after}"
    changed = with_block(text, "logs", ["/kept", "/new"], formerly=["/old"])
    assert changed == f"*.log\n{TITLE}/kept\n/new\n{END}{after}"
    assert with_block(changed, "logs", []) == f"*.log\n{after}"


def test_init_keeps_the_persons_patterns_below_a_block_without_an_end(shop):
    for name in ("memory/.gitignore", ".git/info/exclude"):
        shop.put(name, (shop.root / name).read_text().replace(END, "*.env\n"))
    Recall().init()
    for name in ("memory/.gitignore", ".git/info/exclude"):
        assert (shop.root / name).read_text().endswith(f"{END}*.env\n")


@pytest.fixture
def dotfiles(world):
    home = world.at("home")
    home.git("init", "-q")
    return home


def staged(world):
    world.git("add", "-A")
    return [name for name in world.git("ls-files").split() if not name.startswith(".claude/")]


@pytest.mark.parametrize("folder", [".recall-md", ".local/share/my memory"])
def test_our_folder_ignores_itself_wherever_it_is(world, dotfiles, folder):
    world = world.with_env(RECALL_HOME=str(world.home / folder))
    world.hits("anything")
    assert staged(dotfiles) == []
    world.transcript().chat("Bill Acme", "Billed.")
    world.hook("SessionEnd")
    world.entry("Dana is ill", "--user")
    assert staged(dotfiles) == []


def test_an_existing_folder_starts_to_ignore_itself_and_what_git_has_is_named(world, dotfiles):
    world.hook("SessionStart", source="startup")
    for path in world.store.rglob(".gitignore"):
        path.unlink()
    world.hook("SessionStart", source="startup")
    assert staged(dotfiles) == []
    dotfiles.git("add", "--force", ".recall-md/projects")
    assert "rm -r --cached projects" in world.problems()["tracked-home"]["remedy"]


def test_all_that_we_keep_is_ignored_and_nothing_of_the_persons(world, dotfiles):
    world.put(world.store / ".gitignore", "*.bak")
    for name in ("mine.md", "mine.bak"):
        world.put(world.store / name, "")
    Recall().write("Dana is ill")
    for kept in inventory.below(inventory.Root.HOME):
        path = kept.path / "file" if kept.is_folder else kept.path
        assert dotfiles.git("check-ignore", path)
    assert staged(dotfiles) == [".recall-md/mine.md"]
