"""Whether a command is a case of a trigger."""

import pytest

from recall_md.context.rules import commands
from recall_md.text import shell


def covers(trigger, line):
    return any(commands.is_a_case_of(each, trigger) for each in shell.parse(line).commands)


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
        ("find . -name '*.o' -delete", "find -delete"),
        ("find . -type f -exec rm {} +", "find -exec rm"),
        ("java -Xmx1g -jar app.jar", "java -jar"),
        ("go test ./... -run=TestCart", "go test -run"),
        ("go test --run TestCart", "go test -run Test*"),
        ("terraform apply -auto-approve", "terraform apply -auto-approve"),
        ("rm --recursive --force build", "rm -rf"),
        ("rm -Rf build /", "rm -rf /"),
        ("rm -rf $HOME", "rm -rf ~"),
        ("git push -uf origin main", "git push --force"),
        ("git push --force origin main", "git push origin --force"),
        ("git commit -anm wip", "git commit --no-verify"),
        ("git checkout HEAD -- .", "git checkout -- ."),
        ("tar -zxvf a.tgz", "tar -xz"),
        ("deploy --env prod", "deploy --env=prod"),
        ("deploy web --env=prod", "deploy --env prod"),
        ("npm install -g pnpm", "npm -g install"),
        ("unheard-of -xvf a", "unheard-of -f"),
        ("unheard-of -j4", "unheard-of -j"),
        ("kill -9 1", "kill -9"),
    ],
)
def test_a_trigger_covers_a_call_that_says_at_least_as_much(line, trigger):
    assert covers(trigger, line)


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
        ("find . -depth -ls", "find -delete"),
        ("find . -name -delete", "find -delete"),
        ("find . -exec echo -delete ';'", "find -delete"),
        ("java -javaagent:tracer.jar Main", "java -jar"),
        ("go test -race -count=1", "go test -run"),
        ("go test -run X", "go test -n"),
        ("unheard-of -format json", "unheard-of -f"),
        ("unheard-of -verbose -config a", "unheard-of -force"),
        ("rm -- -rf", "rm -rf"),
        ("git commit -m '-n is gone'", "git commit -n"),
        ("git commit -m --no-verify", "git commit --no-verify"),
        ("git commit -mdone", "git commit -n"),
        ("git --no-pager stash push", "git push"),
        ("git -C push status", "git push"),
        ("git checkout main", "git checkout --"),
        ("kill -19 1", "kill -9"),
    ],
)
def test_a_trigger_does_not_cover_another_program_subcommand_or_option(line, trigger):
    assert not covers(trigger, line)
