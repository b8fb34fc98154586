"""The manual, the rules and the skills say only what is so."""

import doctest
import json
import re
import sys
import tomllib
from pathlib import Path

import pytest

import recall_md
from recall_md import Recall, __version__
from recall_md.cli.app import build
from recall_md.store.settings import Settings
from recall_md.text import shell
from tests.support.world import RECALL, REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
PROMPTS = [
    *REPOSITORY.glob("rules/*.md"),
    *REPOSITORY.glob("skills/*/*.md"),
    *REPOSITORY.glob("templates/*.md"),
]
COMMANDS = build().commands
EXAMPLE_ID = r"\b[a-z]\d[a-z]\d[a-z]{2}\d[a-z]\b"


def name(path):
    return path.relative_to(REPOSITORY).as_posix()


@pytest.mark.parametrize("page", [p for p in PAGES if "```console" in p.read_text()], ids=name)
def test_examples_print_what_the_page_shows(shop, page):
    world, real = shop.with_env(PATH=f"{Path(sys.executable).parent}:/usr/bin:/bin"), {}
    session = "".join(re.findall(r"(?s)```console\n(.*?)```", page.read_text()))
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$\n].*\n|\n)*)", session):
        printed = world.call(
            "sh", "-c", re.sub(EXAMPLE_ID, lambda m: real[m[0]], f"({command}) 2>&1")
        ).stdout
        pattern = re.sub(
            EXAMPLE_ID, r"(\\w{8})", re.escape(shown).replace(r"2026\-03\-02", r"[\d-]{10}")
        )
        match = re.fullmatch(pattern.replace(r"just\ now", "[^,]+"), printed)
        assert match, f"$ {command}\n{printed}"
        for example, id in zip(re.findall(EXAMPLE_ID, shown), match.groups(), strict=True):
            assert real.setdefault(example, id) == id


@pytest.mark.parametrize("page", PAGES + PROMPTS, ids=name)
def test_every_command_and_link_that_is_mentioned_exists(page):
    text = page.read_text()
    blocks = "".join(re.findall(r"(?s)```sh\n(.*?)```", text))
    for line in re.findall(r"`(recall [^`]+)`", text) + re.findall(r"(?m)^recall .*", blocks):
        _, command, *words = next(call for call in shell.invocations(line) if call[0] == "recall")
        if not command.startswith("--"):
            known = {option for parameter in COMMANDS[command].params for option in parameter.opts}
            assert {word for word in words if word.startswith("--")} <= {*known, "--help"}, line
    for skill in re.findall(r"(?<![\w./-])/(recall-\w+)", text):
        assert (REPOSITORY / "skills" / skill).is_dir()
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / target).exists()


def test_python_examples_give_what_the_page_shows(world):
    world.at("home/code/shop").transcript().chat(
        "Build the email filter", "It is in mail/filter.py."
    )
    result = doctest.testfile(str(REPOSITORY / "docs/python.md"), module_relative=False)
    assert result.attempted and not result.failed


def test_the_packages_own_example_runs(world):
    world.at("home/code/shop")
    *steps, last = re.findall(r"(?m)^    (.+)", recall_md.__doc__)
    names = {}
    exec("\n".join(steps), names)
    assert eval(last, names) == "The database port is 5432"


def test_every_public_method_is_documented():
    page = (REPOSITORY / "docs/python.md").read_text()
    documented = set(re.findall(r"`(\w+)`", page.partition("## All methods")[2]))
    for_the_doors = {
        "count_use",
        "exposure",
        "has_synced",
        "overview",
        "using",
        "warning",
        "warning_about",
        "short_path",
        "summarise_ahead",
        "typed_text",
        "name",
    }
    public = {name for name in vars(Recall) if not name.startswith("_")} - for_the_doors
    assert public <= documented
    assert all(getattr(Recall, name).__doc__ for name in public)


def test_every_module_that_the_architecture_names_exists():
    page = (REPOSITORY / "docs/architecture.md").read_text()
    for path in re.findall(r"`(\w+/[\w/]+\.py)`", page):
        assert (REPOSITORY / "recall_md" / path).exists() or (REPOSITORY / path).exists(), path


def test_the_command_reference_is_current(world):
    generated = world.call(sys.executable, REPOSITORY / "scripts/reference.py").stdout
    assert generated == (REPOSITORY / "docs/commands.md").read_text()
    assert all(f"```sh\nrecall {command}" in generated for command in COMMANDS)


def test_every_setting_is_documented():
    documented = re.findall(r"(?m)^\| `([a-z_]+)` ", (REPOSITORY / "docs/settings.md").read_text())
    assert sorted(documented) == sorted(Settings.__annotations__)


def test_there_is_one_version():
    assert (
        tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["version"]
        == __version__
    )
    assert (
        json.loads((REPOSITORY / ".claude-plugin/plugin.json").read_text())["version"]
        == __version__
    )


def test_the_shell_completes_commands_and_ids(shop):
    id = shop.note("Complete me")
    for line, expected in (("recall prom", "promote"), (f"recall promote {id[:2]}", id)):
        asked = {
            "_RECALL_COMPLETE": "complete_bash",
            "COMP_WORDS": line,
            "COMP_CWORD": str(line.count(" ")),
        }
        assert shop.with_env(**asked).call(*RECALL).stdout.split() == [expected]
