"""One program in a shell line."""

import pytest

from recall_md.context import commands


def command(line):
    return commands.in_line(line)[-1]  # after any wrapper, such as sudo


@pytest.mark.parametrize(
    ("line", "trigger"),
    [
        ("npm install left-pad", "npm install"),
        ("npm test", "npm"),
        ("CI=1 sudo /usr/bin/npm install", "npm install"),
        ("git -C web push origin --force", "git push --force"),
        ("git push origin main", "git push main"),
        ("rm -f -r build", "rm -rf"),
        ("rm -rvf build", "rm -r -f"),
        ("deploy --env=prod", "deploy --env"),
        ("kubectl delete prod-db", "kubectl delete prod-*"),
        ("python3 setup.py", "python* setup.py"),
    ],
)
def test_a_trigger_covers_a_call_that_says_at_least_as_much(line, trigger):
    assert command(line).is_a_case_of(trigger)


@pytest.mark.parametrize(
    ("line", "trigger"),
    [
        ("pnpm install", "npm install"),
        ("npm install", "pnpm install"),
        ("npm", "npm install"),
        ("git stash push", "git push"),
        ("git --git-dir=x stash push", "git push"),
        ("npm --silent run install", "npm install"),
        ("git push", "git push --force"),
        ("git push --force-with-lease", "git push --force"),
        ("git branch -d old", "git branch -D"),
        ("deploy --env=test", "deploy --env=prod"),
        ("git push main origin", "git push origin main"),
        ("npm install", ""),
    ],
)
def test_a_trigger_does_not_cover_another_program_subcommand_or_option(line, trigger):
    assert not command(line).is_a_case_of(trigger)


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("rm -f a b", ["a", "b"]),
        ("mv a b", ["a", "b"]),
        ("tee -a log", ["log"]),
        ("cp -r a b c", ["c"]),
        ("cp", []),
        ("sed s/x/y/ a", []),
        ("grep -i x a", []),
    ],
)
def test_a_command_knows_which_files_it_changes(line, changed):
    assert command(line).files_changed() == changed


@pytest.mark.parametrize("line", ["sed -i s/x/y/ a", "sed -i.bak s/x/y/ a", "perl -pi -e s/x/y/ a"])
def test_an_edit_in_place_changes_its_file(line):
    assert "a" in command(line).files_changed()
