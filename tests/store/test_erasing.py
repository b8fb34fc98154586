"""Any page, log or entry file keeps all but the text."""

from pathlib import PurePosixPath

from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md.model.entry import Scope
from recall_md.store import reading
from recall_md.store.erasing.memoryfile import MemoryFile
from recall_md.store.project import Memory
from recall_md.text.phrase import Phrase

HEADS = st.sampled_from(
    ["", "---\npinned: true\n---\n", "---\ntags: [zorblatt, b]\nZorblatt: x # Zorblatt\n---\n"]
)
LINES = st.sampled_from(
    [
        "",
        "# Zorblatt",
        "## Clients",
        "### Zorblatt\n- **Status**: Zorblatt",
        "- Zorblatt",
        "- Zorblatt pays late",
        "- [purged] pays late",
        "* [x] Call Zorblatt",
        "1. Call Kim ^abcdefgh",
        "- 10:00 [fact] Zorblatt is new ^bcdefghj",
        "- 10:01 [forgotten] ^bcdefghj",
        "- 10:02 [commitment] Bill Zorblatt",
        "Prose on Zorblatt.",
        "  and Zorblatt again",
        "  - why: Zorblatt asked",
        "  - status: done",
        "  - commands: zorblatt run, yarn add",
        '  - was: ["Zorblatt", "b"]',
        "  - guard: yes",
        "<!-- Zorblatt -->",
    ]
)
NAMES = st.sampled_from(
    ["WORKING.md", "daily/2026-01-02.md", "registers/zorblatt.md", "registers/facts/zorblatt.md"]
)


def what_is_ours(root, file):
    path = root / file.name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(file.text)
    parsed = reading.read(Memory(Scope.PROJECT, root, root), str(path)).parsed
    entries = [(e.id, e.tag, e.status, e.pinned, e.guard, len(e.commands)) for e in parsed.entries]
    return entries, [(event.id, event.mark) for event in parsed.events]


@settings(max_examples=300)
@given(name=NAMES, head=HEADS, lines=st.lists(LINES, max_size=8))
def test_the_text_goes_and_every_entry_keeps_its_id_and_standing(tmp_path, name, head, lines):
    old = MemoryFile(PurePosixPath(name), head + "\n".join(lines) + "\n", Scope.PROJECT)
    new = old.without(Phrase("Zorblatt"))
    assert "zorblatt" not in f"{new.name} {new.text}".lower()
    assert what_is_ours(tmp_path, new) == what_is_ours(tmp_path, old)
