"""The targets that go through a throwaway project, which is the current folder."""

import re
from contextlib import suppress
from pathlib import Path

from recall_md import Recall
from recall_md.context.rules import judge
from recall_md.context.rules.act import Act, Match
from recall_md.context.rules.checkouts import Checkouts
from recall_md.errors import RecallError
from recall_md.history.learning import bulk
from recall_md.memory import gate, published, triggers
from recall_md.model.entry import Entry
from recall_md.model.hook import ToolCall
from recall_md.model.published import Copy
from recall_md.model.trigger import Trigger
from recall_md.store import instructions
from recall_md.store.project import locate
from recall_md.store.published import agents_block, rule_files
from recall_md.text import encoding

INSTRUCTIONS = """\
---
paths: ["src/**"]
---
# Working here

- Run `make test` first, see @docs/tests.md
  1. and *then* lint

| a | b |
|---|---|
<!-- a comment -->
"""
WORDINGS = ["Deploy on Tuesdays", "Use pnpm\n\nWhy: the lockfile\n- due: never", "---\nid: a\n---"]
TRIGGERS = [
    "git push --force\ncd web && git -C . push -f origin 2>&1 | tail",
    "src/**/*.[tj]s\nsed -i s/a/b/ src/a.ts; cat src/b.js > out",
    "npm install\n& 'npm.cmd' install; if ($?) { Remove-Item -Recurse src }",
    'npm install\ncmd /c "npm install && del src\\a.ts"',
]


def furnish(world):
    world.run("init")
    world.put("memory/registers/facts/a.md", "---\nid: infile\n# kept\n---\nAs it was\n")
    world.put("memory/WORKING.md", "# Now\n\n- Before\n- On a page ^inpage\n- After\n")


def edit(data):
    """An edit is refused or reads back, leaves the other entries alone, and can be undone."""
    memory, text = Recall("."), encoding.decode(data)
    id = "infile" if len(data) % 2 else "inpage"
    files, others = _files(), _entries_but(memory, id)
    try:
        edited = memory.edit(id, text)
    except RecallError:
        assert _files() == files, "a refused edit changes a file"
        return
    now = _entries_but(memory, id)
    if _files() != files:
        memory.undo()
    assert _files() == files, "undo does not give the bytes back"
    assert now == others, "an edit changes another entry"
    assert edited.id == id and edited.active, "an edit retires its entry"


def _files():
    return {path: path.read_bytes() for path in Path("memory").rglob("*.md")}


def _entries_but(memory, id):
    return {entry.id: entry.text for entry in memory.entries(all=True) if entry.id != id}


def publish(data):
    """Any entry reads back from both places, and any `AGENTS.md` is left as it was found."""
    root, text = Path.cwd(), encoding.decode(data)
    file = root / "AGENTS.md"
    file.write_bytes(data)
    instructions.read(file)
    try:
        entry = Entry("k7m2qx4a", gate.checked(text))
    except RecallError:
        entry = Entry("k7m2qx4a", "Use pnpm")
    copy = Copy(entry.id, published.bullet(entry))
    for place in (rule_files, agents_block):
        with suppress(RecallError):  # the file may have half a block, or not be text
            place.write(root, [copy], [])
            found = place.read(root)
            place.write(root, None, [])
            assert [(c.id, c.is_edited) for c in found] == [(entry.id, False)], "round trip"
            assert found[0].is_like(copy), "a copy says something else"
    if b"recall-md:" not in data:
        assert file.read_bytes() == data, "the rest of the file is changed"


def trigger(data):
    """The first line is a trigger, and the rest a call in either shell. Nothing is run."""
    first, _, line = encoding.decode(data).replace("\0", "").partition("\n")
    line = re.sub(r"(?<![\w.*])/(?!c\b)|\.\.|~", "", line)  # or it would look at the whole disk
    for each in (Trigger(commands=(first,)), Trigger(paths=(first,), contains=(first,))):
        if list(triggers.why_it_never_matches(each)):
            continue
        assert each.sentence, "it cannot be put into words"
        for tool in ("Bash", "PowerShell"):
            act = Act(ToolCall(tool, line), ".", Checkouts(locate()))
            firing = judge.at_a_call(each, act, past=None)
            assert firing.match is Match.NO or firing.deed, "it fires at nothing"


def learn(data):
    """What is left of a message for `learn` is no longer than it, but for the marks of cuts."""
    text = encoding.decode(data)
    kept = bulk.without_bulk(text)
    assert len(kept) <= 2 * len(text) + 200, "it has grown"
