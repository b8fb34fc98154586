"""History is ranked and shown by exchanges: a prompt, with the work and the answer."""

import pytest

from recall_md.cli.hits import present
from recall_md.index.history import HistoryIndex
from recall_md.mcp.tools import Tools
from recall_md.model.message import Message
from recall_md.store import historyfile
from recall_md.text import clock, ids
from recall_md.wire import history as wire_history
from recall_md.wire import hits as wire_hits

NOW = 1_750_000_000
PROMPT = "Why does the login redirect loop?"
ANSWER = "The cookie was SameSite strict, so the browser dropped it. It is lax now."
WORK = [
    ("user", PROMPT),
    ("assistant", "Let me look at the login redirect file."),
    ("read", "src/login/redirect.py"),
    ("command", "pytest tests/test_redirect.py", "ok"),
    ("assistant", ANSWER),
]


def store(scene, session, messages, *, days_ago=0, **header):
    """A history file with these (kind, text, detail, undone)."""
    start = NOW - days_ago * clock.DAY
    header = {"session": session, "reading": 2, "started": clock.iso(start)} | header
    text = historyfile.render_header(header | {"ended": clock.iso(start + 100)})
    for number, (kind, *rest) in enumerate(messages):
        id = ids.derive(session, number, length=10)
        text += historyfile.render(Message(id, kind, start + number, *rest))
    return scene.world.put(scene.project.history / f"{session}.md", text)


def sessions(scene, query):
    return list(dict.fromkeys(hit.session for hit in scene.person.search(query)))


@pytest.fixture
def printed(scene, capsys):
    def search(query, **options):
        hits = scene.person.search(query, **options)
        present(scene.person, hits, 10, everywhere=False, as_json=False)
        return capsys.readouterr().out

    return search


@pytest.mark.parametrize("query", ["why did the login redirect loop?", "login redirect"])
def test_an_exchange_is_one_hit_with_its_prompt_and_its_answer(scene, printed, query):
    store(scene, "s1", WORK)
    [hit] = scene.person.search(query)
    assert hit.prompt == PROMPT
    output = printed(query)
    assert output.count(f"> {PROMPT}") == output.count(ANSWER) == 1
    assert "Let me" not in output


@pytest.mark.parametrize("limit", [0, 50])
def test_a_long_list_goes_on_with_the_other_messages_that_match(scene, limit):
    store(scene, "s1", WORK)
    store(scene, "s2", [("user", "Go"), ("context", "A redirect, among many other words")])
    hits = scene.person.search("redirect", limit=limit)
    assert [hit.session for hit in hits] == ["s1", "s2", "s1", "s1", "s1"]


def test_a_hit_says_who_wrote_it_in_json_and_to_a_model(scene):
    store(scene, "s1", WORK)
    for exact in (False, True):
        [hit] = map(wire_hits.hit, scene.person.search("SameSite", exact=exact))
        [reply] = Tools(scene.world.root).search("SameSite", exact=exact)["hits"]
        for found in (hit, reply):
            assert (found["prompt"], found["author"], found["text"]) == (PROMPT, "agent", ANSWER)


def test_a_command_stays_the_hit_if_it_is_what_matches(scene):
    store(scene, "s1", WORK)
    [hit] = scene.person.search("pytest")
    assert (hit.kind, hit.prompt) == ("command", PROMPT)


def test_a_remark_and_its_reply_are_read_once(scene, printed):
    store(scene, "s1", [("user", "Herons nest here"), ("assistant", "Herons do.")])
    assert {hit.author for hit in scene.person.search("herons")} == {"person", "agent"}
    assert printed("herons").count("Herons") == 2
    assert len(Tools(scene.world.root).search("herons")["hits"]) == 1


def test_the_same_answer_to_two_prompts_is_two_hits(scene):
    for bird in ("heron", "egret"):
        work = [("user", f"Count the {bird} nests"), ("edit", "a.py"), ("assistant", "Done.")]
        store(scene, bird, work)
    assert len(scene.person.search("did we count the nests?")) == 2


def test_hundreds_of_copies_do_not_hide_a_weaker_hit(scene):
    store(scene, "many", [("user", "Heron")] * 300)
    store(scene, "one", [("user", "A heron was seen by the pond on Monday")])
    assert sessions(scene, "heron") == ["many", "one"]
    assert [each.id for each in scene.person.sessions("heron")] == ["many", "one"]


def test_words_in_one_exchange_beat_the_same_words_in_two(scene):
    work = [("command", "make", "ok")] * 5
    store(scene, "one", [("user", "Fix the heron"), *work, ("assistant", "The pond")], days_ago=9)
    store(scene, "two", [("user", "Fix a heron"), *work, ("user", "A pond")])
    assert sessions(scene, "heron pond") == ["one", "two"]


@pytest.mark.parametrize("kind", ["subagent", "teammate", "context", "summary", "paste"])
def test_the_conversation_beats_a_closer_match_by_others(scene, kind):
    said = "We keep the heron cache in memory, as the disk was too slow for it"
    store(scene, "talk", [("user", "Go"), ("assistant", said)], days_ago=9)
    store(scene, "other", [("user", "Go"), (kind, "The heron cache"), ("assistant", "Noted.")])
    assert sessions(scene, "heron cache") == ["talk", "other"]


def test_a_script_that_is_handed_a_conversation_ranks_below_it(scene):
    store(scene, "talk", [("user", "The heron cache is far too slow for us")], days_ago=9)
    handed = "Sum up: heron cache.\n\n" + "Much else was said.\n" * 500
    store(scene, "script", [("user", handed), ("assistant", "Heron cache")], attended=False)
    assert sessions(scene, "heron cache") == ["talk", "script"]


def test_a_kindred_word_adds_to_a_hit_but_makes_none(scene):
    store(scene, "kindred", [("user", "Erase the heron")], days_ago=9)
    store(scene, "other", [("user", "Paint the heron")])
    store(scene, "guess", [("user", "Erase the pond")])
    assert sessions(scene, "delete heron") == ["kindred", "other"]


def test_what_was_typed_in_a_dialog_is_not_hidden_by_the_answer(scene):
    feedback = ("user", "always run the giraffe linter afterwards", "approving")
    store(scene, "s1", [("user", "Go"), feedback, ("assistant", "Giraffe linter: clean.")])
    hits = scene.person.search("giraffe linter")
    assert {(hit.author, hit.prompt) for hit in hits} == {("person", "Go"), ("agent", "Go")}


def test_an_answer_in_a_dialog_comes_with_its_question(scene, printed):
    dialog = [("question", "Which broker?"), ("user", "Kafka", "answering")]
    store(scene, "s1", [("user", "Go"), *dialog, ("assistant", "Done.")])
    assert "asked: Which broker?\n  Kafka" in printed("kafka")
    assert "asked: Which broker?\n  Kafka" in printed("Kafka", exact=True)
    assert "Kafka" in printed("broker")
    assert [said.question for said in scene.person.history(roles=["user"])] == ["", "Which broker?"]


def test_a_plan_that_opens_an_exchange_is_not_the_persons_prompt(scene, printed):
    plan = ("plan", "# Move the ocelot\n\nIn three steps.", "as a prompt")
    store(scene, "s1", [plan, ("edit", "a.py"), ("assistant", "The crate is shipped.")])
    [hit] = scene.person.search("ocelot")
    assert (hit.author, hit.prompt) == ("agent", "")
    assert "plan: Move the ocelot\n" in printed("crate")


@pytest.mark.parametrize("exact", [False, True])
def test_an_undone_turn_is_labelled_and_ranks_low(scene, printed, exact):
    kept = [("user", "Use the heron cache, for all the pages that are slow")]
    store(scene, "s1", [*kept, ("user", "Dodo cache", "", True)])
    hits = scene.person.search("cache", exact=exact)
    assert [hit.status for hit in hits] == ["active", "undone"]
    assert f"{hits[1].id}  UNDONE" in printed("cache", exact=exact)
    assert wire_history.shown(scene.person.show(hits[1].id))["status"] == "undone"
    assert Tools(scene.world.root).show(hits[0].id)["messages"][1]["status"] == "undone"
    assert scene.person.sessions()[0].user_messages == (kept[0][1],)


def test_a_corrected_answer_is_not_shown_under_a_prompt_that_stands(scene, printed):
    store(scene, "s1", [("user", "Find the heron"), ("edit", "a"), ("assistant", "Port 5432.")])
    assert "5432" in printed("heron")
    scene.person.correct("The port is 6543", was=["5432"])
    assert "5432" not in printed("heron")


def test_a_corrected_prompt_is_not_shown_above_an_answer_that_stands(scene):
    store(scene, "s1", [("user", "The port is 5432"), ("edit", "a"), ("assistant", "Heron set.")])
    scene.person.correct("The port is 6543", was=["5432"])
    [hit] = scene.person.search("heron", tiers=["history"])
    assert (hit.status, hit.text, hit.prompt) == ("active", "Heron set.", "")


def test_show_gives_the_prompt_of_a_message_far_from_it(scene):
    store(scene, "s1", WORK)
    shown = scene.person.show(scene.person.search("SameSite")[0].id, around=0)
    assert wire_history.shown(shown)["prompt"] == PROMPT


def test_a_session_is_found_first_by_its_title(scene):
    titles = [("title", "First try at sso"), ("title", "sso-rollout")]
    store(scene, "named", [*WORK, *titles], title="sso-rollout", days_ago=9)
    store(scene, "talk", [("user", "sso-rollout"), ("assistant", "The sso-rollout")] * 3)
    found = scene.person.sessions("sso-rollout")
    assert [(each.id, each.title) for each in found] == [("named", "sso-rollout"), ("talk", "")]
    assert Tools(scene.world.root).sessions("sso-rollout")["sessions"][0]["title"] == "sso-rollout"
    assert scene.world.run("sessions", "sso-rollout").count("Title: sso-rollout") == 1


TEAMMATE = '<teammate-message teammate_id="a">\nDeploys go to narwhal\n</teammate-message>'
CARRIED = "Implement the following plan:\n\n# Move to narwhal\n\nIn three steps."
WRAPPED = "<system_instruction>Mind the narwhal.</system_instruction>\nFix the login"


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("stored", "author", "prompt"),
    [(TEAMMATE, "other_agent", ""), (CARRIED, "agent", ""), (WRAPPED, "host", "Fix the login")],
    ids=["teammate", "plan", "wrapper"],
)
def test_a_prompt_that_was_stored_whole_is_told_apart(scene, stored, author, prompt, exact):
    store(scene, "s1", [("user", stored), ("edit", "a.py"), ("assistant", "Done.")], reading=1)
    [hit] = scene.person.search("narwhal", exact=exact)
    assert (hit.author, hit.prompt) == (author, prompt)
    assert "".join(scene.person.sessions()[0].user_messages) == prompt
    said = scene.person.history()[0]
    assert (said.text, said.author) == (stored, "person" if prompt else author)


OLD = "We use RabbitMQ as the queue for invoices"


@pytest.mark.parametrize(
    "later",
    [
        "We switched from RabbitMQ to Kafka last week, after the outage in Frankfurt",
        "Change of plan: after the outage in Frankfurt, invoices go through Kafka as their queue",
        "Put invoices on a Kafka queue instead, because of the outage in Frankfurt",
        "Use Kafka as the queue for invoices, given the outage in Frankfurt",
        "After the outage in Frankfurt the queue for invoices is now Kafka",
    ],
)
def test_a_decision_that_was_changed_comes_after_the_change(scene, later):
    store(scene, "old", [("user", OLD), ("assistant", "Noted.")], days_ago=40)
    store(scene, "new", [("user", later), ("assistant", "Understood.")])
    question = "which queue do we use for invoices?"
    assert sessions(scene, question) == sessions(scene, "the queue for invoices") == ["new", "old"]
    assert [each.id for each in scene.person.sessions(question)] == ["new", "old"]


@pytest.mark.parametrize(
    "later",
    [
        "The queue for invoices was slow on Monday, during the outage in Frankfurt",
        "Could the queue for invoices be Kafka instead, given the outage in Frankfurt?",
        "We switched from Jenkins to Buildkite, whose agents share one queue",
    ],
)
def test_a_later_mention_does_not_overtake_a_decision(scene, later):
    store(scene, "old", [("user", OLD), ("assistant", "Noted.")], days_ago=40)
    store(scene, "new", [("user", later), ("assistant", "I see.")])
    assert sessions(scene, "which queue do we use for invoices?") == ["old", "new"]


def test_of_two_changes_the_last_comes_first(scene):
    store(scene, "a", [("user", OLD)], days_ago=40)
    store(scene, "b", [("user", "Use Kafka instead as the invoices queue")], days_ago=20)
    store(scene, "c", [("user", "Change of plan: the queue for invoices will be SQS, in Ohio")])
    assert sessions(scene, "which queue do we use for invoices?") == ["c", "b", "a"]


def test_an_index_that_grew_message_by_message_is_the_same_as_one_built_at_once(scene):
    for count in range(1, len(WORK) + 1):
        store(scene, "s1", WORK[:count])
        grown = [extent.outline for extent in scene.shelf.history().extents().values()]
    HistoryIndex(scene.project).discard()
    assert grown == [extent.outline for extent in scene.shelf.history().extents().values()]


def test_the_index_of_an_earlier_release_is_removed(scene):
    store(scene, "s1", WORK)
    names = ("history-1.db", "history-1.db-journal", "history-1-vectors-abc.db")
    earlier = [scene.world.put(scene.project.cache / name, "words") for name in names]
    assert scene.person.search("SameSite")
    assert not any(path.exists() for path in earlier)
    assert (scene.project.cache / "history-2-vectors-abc.db").exists()
