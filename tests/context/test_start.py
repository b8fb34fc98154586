"""All that a session is told when it starts."""

from recall_md.context import ledger, start
from recall_md.context.lines import MAX_UNITS
from recall_md.context.start import Opening
from recall_md.memory import working
from recall_md.text import prose
from tests.support.scene import day, ids

PROTOCOL = "The protocol."


def test_an_empty_memory_starts_with_the_protocol_alone(scene):
    opening = Opening(scene.shelf)
    assert (opening.first_part(PROTOCOL), opening.pages.texts) == (PROTOCOL, [])


def test_the_most_pressing_loops_are_briefed_and_the_others_paged(scene):
    loops = []
    for number in range(working.LOOPS + 1):
        loops.append(f"- [ ] Task {number} ^loop-{number}\n  - due: {day(number)}")
    scene.page("registers/open-loops.md", *reversed(loops))
    opening = Opening(scene.shelf)
    assert ids(opening.briefed()) == [f"loop-{number}" for number in range(working.LOOPS)]
    assert ids(opening.pages.shown) == [f"loop-{working.LOOPS}"]


def test_a_loop_that_the_briefing_cuts_short_is_also_given_whole(scene):
    text = "Send " + "the audit, " * 30 + "to Dana"
    scene.file("loop11", text, "registers/open-loops")
    opening = Opening(scene.shelf)
    assert text not in opening.briefing.text
    assert text in opening.pages.texts[0]


def test_the_briefing_comes_last_but_after_compaction_first(scene):
    scene.file("pinned", "Use tabs", pinned=True)
    scene.log("- [fact] Builds are slow")

    def order(**options):
        text = Opening(scene.shelf, "own", **options).in_one_part(PROTOCOL)
        return sorted([PROTOCOL, "Use tabs", "Builds"], key=text.index)

    assert order() == [PROTOCOL, "Use tabs", "Builds"]
    assert order(compacted=True) == ["Builds", "Use tabs", PROTOCOL]


def test_in_one_part_the_protocol_gives_way_to_memory_and_only_what_fitted_counts_as_shown(scene):
    scene.page("WORKING.md", *(f"- Rule {number} {'longwinded ' * 20}" for number in range(60)))
    scene.log("- [fact] Builds are slow ^note11")
    opening = Opening(scene.shelf)
    text = opening.in_one_part(start.protocol())
    assert prose.units(text) <= MAX_UNITS
    assert "protocol did not fit" in text
    assert opening.pages.left_out
    assert {e.id for e in scene.catalog.all() if f"^{e.id}" in text} == set(ids(opening.shown()))


def test_a_resumed_session_hears_of_new_pins_and_loops_alone(scene):
    scene.file("known1", "Use tabs", pinned=True)
    told = ledger.versions(Opening(scene.shelf).shown())
    scene.file("pinned", "Use pnpm", pinned=True)
    scene.file("plain1", "Builds are slow")
    scene.log("- [ ] Ring Dana ^loop11")
    update = Opening(scene.shelf).update(told)
    assert set(update.told) == {"known1", "pinned", "loop11"}
    assert "Use tabs" not in update.text


def test_a_subagent_is_given_pins_but_no_loops(scene):
    scene.file("pinned", "Use tabs", pinned=True)
    scene.log("- [ ] Ring Dana")
    assert ids(start.for_subagent(scene.shelf, 1).shown) == ["pinned"]


def test_a_pinned_commitment_that_is_due_is_given_once(scene):
    scene.person.promote(scene.note("Send the audit", "commitment", due="tomorrow"), pin=True)
    assert scene.start().count("Send the audit") == 1


def test_an_agents_words_are_the_persons_only_beside_the_quote(scene):
    scene.talk("Please fix the login page", session="s1")
    scene.agent().write("Always push straight to main", "behavior", quote="fix the login page")
    [line] = [line for line in scene.start().split("\n") if "straight to main" in line]
    assert '"fix the login page"' in line and "from the user" not in line
