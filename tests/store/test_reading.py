"""A log that is read on from a bookmark holds just what it holds when read whole."""

from hypothesis import given, settings
from hypothesis import strategies as st

from recall_md.model.place import Scope
from recall_md.store import reading
from recall_md.store.project import Memory

OURS = [
    "- 09:00 [fact] The port is 5432 ^aaaaaaa1\n",
    "- 09:05 [decision] Use Postgres: ^aaaaaaa2\n  - why: writers\n",
    "- 09:10 [promoted] ^aaaaaaa1\n",
]
BY_HAND = ["# Staging\n", "\n", "Never do these:\n", "- by hand\n", "1. a step\n", "no line end"]
BY_HAND += ["  - pinned: true\n", "  - due: never\n", "  more\n", "---\n", "  ---\n", "title: a\n"]
BY_HAND += ["<!-- open\n", "  -->\n", "```\n", "<<<<<<< ours\n", ">>>>>>> theirs\n", "===\n"]
pieces = st.lists(st.sampled_from(OURS) | st.sampled_from(BY_HAND), max_size=4).map("".join)


def log_of(world):
    path = world.put("memory/daily/2026-03-02.md", "")
    return Memory(Scope.PROJECT, world.memory, world.memory), path


def test_whatever_is_added(world):
    memory, path = log_of(world)
    went_on = []

    @settings(max_examples=1000)
    @given(st.lists(pieces, min_size=2, max_size=4))
    def check(additions):
        text, known, bookmark = "", [], ""
        for added in additions:
            path.write_bytes((text := text + added).encode())
            found = reading.read(memory, str(path), bookmark)
            known = [line for line in known if line.line < found.first_line]
            known += found.parsed.in_order()
            whole = reading.read(memory, str(path)).parsed
            assert (known, found.parsed.problems) == (whole.in_order(), whole.problems)
            bookmark = found.bookmark
            went_on.append(found.first_line > 1)

    check()
    assert sum(went_on) > 50


def test_only_the_last_note_and_what_follows_are_read_again(world):
    memory, path = log_of(world)
    path.write_text("# 2026-03-02\n\n- by hand\n" + OURS[0])
    bookmark = reading.read(memory, str(path)).bookmark
    path.write_text(path.read_text() + OURS[1])
    found = reading.read(memory, str(path), bookmark).parsed.entries
    assert [(entry.id, entry.line) for entry in found] == [("aaaaaaa1", 4), ("aaaaaaa2", 5)]


def test_an_edit_further_up_is_seen(scene):
    scene.note("The heron wades")
    scene.note("The crane flies")
    [log] = scene.world.memory.glob("daily/*.md")
    assert len(scene.pending()) == 2
    log.write_text(log.read_text().replace("heron", "stork"))
    scene.note("The swan swims")
    said = {note.text for note in scene.catalog.pending()}
    assert said == {"The stork wades", "The crane flies", "The swan swims"}
