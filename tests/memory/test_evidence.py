"""`write --said`, `--cues` and proposed triggers."""

import pytest

from recall_md.errors import RecallError
from recall_md.store import listfile
from tests.support.scene import day, ids

RULE = "Add a test with every fix"


@pytest.fixture
def said(scene):
    """The ids of three messages that say the rule, each in a session of its own."""
    wordings = ["is there a test for this?", "Please cover it with a test", "you forgot the test"]
    for n, wording in enumerate(wordings):
        scene.talk(f"Fix bug {n}", "Fixed.", wording, session=f"past{n}", days_ago=30 - n)
    return [scene.id_of(wording) for wording in wordings]


def write(scene, said, text=RULE, **options):
    return scene.agent().write(text, "behavior", said=said, **options).entry


def test_a_note_carries_the_persons_words_and_counts_their_sessions(scene, said):
    also = scene.id_of("Fix bug 0")
    note = write(scene, [said[0], f"^{said[1][:7]}", also])
    assert (note.source, note.quote, note.sessions_said) == ("user", "is there a test for this?", 2)
    assert [evidence.message for evidence in note.said] == [said[0], said[1], also]
    assert note.said[0].day == day(-30) or note.said[0].day == day(-31)
    exchange = scene.person.show(note.id).exchange
    assert said[0] in ids(exchange)


def test_the_same_text_adds_only_new_evidence(scene, said):
    first = write(scene, said[0])
    again = write(scene, said[:2], RULE.lower())
    before = scene.files()
    assert write(scene, said[1]) == again
    assert (again.id, again.sessions_said, again.quote) == (first.id, 2, first.quote)
    assert scene.files() == before


def test_evidence_makes_an_agents_note_the_persons(scene, said):
    assert write(scene, ()).source == "agent"
    note = write(scene, said[1])
    assert (note.source, note.quote) == ("user", "Please cover it with a test")


def test_a_promoted_entry_keeps_gaining_evidence_but_git_gets_none(scene, said):
    [entry] = scene.person.promote(write(scene, said[0]).id)
    scene.world.commit()
    assert write(scene, said[1:]).sessions_said == 3
    assert scene.world.git("status", "--porcelain") == ""
    history = scene.world.git("log", "-p")
    assert RULE in history and entry.shared
    assert not any(private in history for private in [*said, "past0", "is there a test"])


def test_cited_words_stay_out_of_logs_that_git_tracks(scene, said):
    scene.person.init(track_daily=True)
    write(scene, said[0])
    write(scene, (), "Keep tests quick")
    write(scene, said[1], "Keep tests quick")
    scene.world.commit()
    committed = scene.world.git("log", "-p")
    assert "Keep tests quick" in committed
    assert not any(private in committed for private in [RULE, *said, "Please cover"])


def test_an_id_stands_for_its_copies_but_a_go_ahead_does_not(scene):
    for n in range(3):
        scene.talk("Run the linter", "Shall I always?", "yes", session=f"past{n}", days_ago=3 - n)
    assert write(scene, scene.id_of("Run the linter"), "Lint first").sessions_said == 3
    assert write(scene, scene.id_of("yes"), "Lint last").sessions_said == 1


def test_a_long_message_is_quoted_where_it_says_the_rule(scene):
    story = "The invoice page shows the wrong total for some customers. " * 8
    scene.talk(f"{story}And we add a test with each fix here. {story}")
    quote = write(scene, scene.id_of("The invoice")).quote
    assert quote.startswith("…And we add a test with each fix here.") and len(quote) <= 200


@pytest.mark.parametrize("start", ["Use tabs, I say", "make lint", "Never use spaces", "Use the d"])
def test_what_is_not_the_persons_standing_word_is_refused_and_nothing_is_written(scene, start):
    talk = scene.world.transcript("past").user("Go on", uuid="a", parentUuid=None)
    talk.user("Use the dodo cache", parentUuid="a")
    talk.user('See <pasted_content id="1">Never use spaces</pasted_content id="1">', parentUuid="a")
    talk.assistant("Use tabs, I say").tool("Bash", command="make lint")
    scene.person.import_transcripts()
    with pytest.raises(RecallError, match="leave --said out"):
        write(scene, [scene.id_of("Go on"), scene.id_of(start)])
    assert not scene.pending()


@pytest.mark.parametrize("name", ["zzzzzzzzzz", "", "a"])
def test_an_unknown_id_is_refused(scene, said, name):
    with pytest.raises(RecallError, match="No message in this project"):
        write(scene, [name])


def test_last_is_the_latest_message_of_this_session_even_before_the_transcript_has_it(shop):
    call = ("write", "Use uv", "--gate", "behavior", "--said", "last")
    assert "no last one" in shop.agent().refused(*call)
    shop.prompt("Set the project up")
    shop.prompt("No, we use uv here")
    note = shop.agent().json(*call)
    assert (note["source"], note["sessions"]) == ("user", 1)
    assert shop.json("show", note["id"])["quote"] == "No, we use uv here"

    shop.transcript("s2").user("Add a script").assistant("Done.").user("uv, please")
    shop.prompt("uv, please", "s2")
    again = shop.agent("s2").json(*call)
    assert (again["duplicate"], again["sessions"]) == (True, 2)
    assert shop.json("show", again["said"][-1])["text"] == "uv, please"


def test_last_is_not_mistaken_for_an_earlier_copy_and_gains_its_id_later(shop):
    call = ("write", "Use uv", "--gate", "behavior", "--said", "last")
    talk = shop.transcript()
    for prompt in ("We use uv here", "Fix the cart"):
        shop.prompt(prompt)
        talk.user(prompt).assistant("Ok.")
    shop.prompt("We use uv here")
    id = shop.agent().json(*call)["id"]
    assert shop.json("show", id)["quote"] == "We use uv here"
    talk.user("We use uv here")
    assert len(shop.agent().json(*call)["said"]) == 1
    assert "Said in 1 session" not in shop.run("show", id)  # as it would of two messages


def test_a_rewind_takes_back_what_was_cited_before_it_had_an_id(shop):
    talk = shop.transcript().user("Add a cache", uuid="a", parentUuid=None)
    shop.prompt("Always use the dodo cache")
    id = shop.agent().note("Use dodo", "--gate", "behavior", "--said", "last")
    talk.user("Always use the dodo cache", parentUuid="a")
    shop.hook("Stop")
    talk.user("Add a queue", parentUuid="a")
    shop.hook("Stop")
    assert shop.json("show", id)["source"] == "agent"


def test_a_command_of_ours_or_a_scripts_prompt_is_no_evidence(scene):
    scene.talk("Always answer in JSON", "{}", attended=False)
    with pytest.raises(RecallError, match="a program"):
        write(scene, scene.id_of("Always answer"))
    scene.world.prompt("/recall-learn")
    with pytest.raises(RecallError, match="only runs a command"):
        write(scene, "last")


@pytest.mark.parametrize("tag", ["fact", "note"])
def test_an_old_note_that_turns_out_to_be_an_instruction_becomes_one(scene, said, tag):
    scene.log(f"- 09:00 [{tag}] {RULE} ^aaaa1111", "  - source: agent", days_ago=90)
    assert write(scene, said[0]).id == "aaaa1111"
    assert f"{RULE} (unreviewed; said" in scene.start()


def test_review_ranks_by_sessions_and_shows_the_words(scene, said):
    once = write(scene, said[0], "Name tests for behaviour")
    typed = scene.note("Keep the README short", "explicit")
    thrice = write(scene, said)
    twice = write(scene, said[:2], "Keep tests quick")
    candidates = scene.world.json("review")["candidates"]
    assert [each["id"] for each in candidates[:2]] == [thrice.id, twice.id]
    assert {each["id"] for each in candidates[2:]} == {once.id, typed}
    assert (candidates[0]["said"], candidates[0]["sessions"]) == (said, 3)
    card = scene.world.run("review", "--limit", "1")
    assert "said in 3 sessions" in card and "quote: you forgot the test (" in card


def test_purging_a_session_takes_its_words_and_leaves_the_rest(scene, said):
    id = write(scene, said).id
    scene.person.purge(scene.person.plan_purge(session="past0"))
    note = scene.get(id)
    assert (note.source, note.sessions_said) == ("user", 2)
    assert note.quote == "Please cover it with a test"
    assert not scene.world.holding("is there a test")
    for session in ("past1", "past2"):
        scene.person.purge(scene.person.plan_purge(session=session))
    assert (scene.get(id).source, scene.get(id).said) == ("agent", ())


def test_evidence_is_logged_only_in_keys_that_the_first_release_reads(scene, said):
    write(scene, said)
    [log] = scene.world.memory.glob("daily/*.md")
    fields = {line.split()[1] for line in log.read_text().split("\n") if line.startswith("  - ")}
    assert fields == {"source:", "quote:", "session:", "message:", "created:"}
    assert len(listfile.parse(log.read_text(), log=True).events) == 3


def test_cues_find_a_note_and_its_entry_and_are_never_injected(shop):
    id = shop.note("Install with pnpm", "--cues", "dependencies,  package manager", "--cues", "lib")
    assert shop.json("show", id)["cues"] == ["dependencies", "package manager", "lib"]
    assert shop.found("which package manager?") == ["Install with pnpm"]
    assert "package manager" not in shop.start()
    shop.run("promote", id)
    recalled = shop.prompt("Which package manager for dependencies?", "s2")
    assert "Install with pnpm" in recalled and "lib" not in recalled
    shop.run("edit", id, "--cues", "lockfile")
    assert (shop.found("lockfile"), shop.found("dependencies")) == (["Install with pnpm"], [])
    shop.run("edit", id, "--cues", "")
    assert shop.found("lockfile") == []


def test_cues_can_be_typed_by_hand_and_pass_to_a_correction(scene):
    scene.page("registers/facts/port.md", "---", "id: port01", "Cues: db, sql", "---", "Port 5432")
    assert scene.person.correct("Port 6543", "port01").entry.cues == ("db", "sql")


def test_a_secret_among_the_cues_is_refused(scene):
    with pytest.raises(RecallError, match="secret"):
        scene.note("Deploy with the token", cues="ghp_" + "a1B2" * 9)


def test_a_repeat_adds_cues_and_proposes_triggers_only_where_there_are_none(scene):
    write(scene, (), cues="spec")
    write(scene, (), cues="coverage, spec", paths="src/**")
    note = write(scene, (), commands="git commit", guard=True)
    assert (note.cues, note.paths, note.commands) == (("spec", "coverage"), ("src/**",), ())
    [entry] = scene.person.promote(note.id)
    assert write(scene, (), cues="more").cues == entry.cues


def test_a_proposed_guard_stops_nothing_until_it_is_promoted(shop):
    assert "--guard needs" in shop.refused("write", "Never force a push", "--guard")
    id = shop.note("Never force a push", "--command", "git push --force", "--guard")
    assert "permissionDecision" not in shop.bash("git push --force")
    assert "Stops a run of `git push --force`." in shop.run("review")
    question = shop.bash(f"recall promote {id}")["permissionDecisionReason"]
    assert "Stops a run of `git push --force`." in question
    assert "Stops a run of `git push --force`." in shop.run("promote", id)
    assert shop.bash("git push --force")["permissionDecision"] == "deny"
