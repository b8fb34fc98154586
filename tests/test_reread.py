"""`import` reads again the transcripts of sessions that release 0.1 has stored."""

import json
import shutil

import pytest

from recall_md.history import follow, pairing
from recall_md.history.amendments import mark_of
from recall_md.hosts.registry import reader_for
from recall_md.store import historyfile
from recall_md.store.project import locate
from tests.support.rollout import Rollout
from tests.support.world import FIXTURES

RECORDED = FIXTURES / "transcripts"
OLD = FIXTURES / "read-by-0.1"
SCENARIOS = [RECORDED / name for name in ("feedback", "plan-rewind", "powershell", "teammate")]
FEEDBACK = "The user doesn't want to proceed. To tell you how to proceed, the user said:\n"


@pytest.fixture
def history(world):
    project = locate(str(world.root))
    project.register()
    project.history.mkdir(parents=True, exist_ok=True)
    return project.history


def messages(folder):
    return {path.name: list(historyfile.messages(path)) for path in folder.glob("*.md")}


def texts(path):
    return [message.text for message in historyfile.messages(path)]


def store_as_0_1(history, transcript, change=lambda message: message):
    """That release kept prompts whole, and nothing from dialogs."""
    head = {"transcript": str(transcript.path)}
    text = historyfile.render_header(head)
    for message in pairing.read([transcript.path], reader_for).messages:
        if message.kind != "user" or not message.detail:
            text += historyfile.render(change(message))
    path = history / f"{transcript.path.stem}.md"
    path.write_text(text, encoding="utf-8")
    return path


def purging(text):
    return lambda message: message._replace(text=message.text.replace(text, "[purged]"))


def reject(transcript, words):
    return transcript.tool("Write", FEEDBACK + words, failed=True, file_path="a.py")


def test_it_gives_what_a_first_import_would_and_keeps_every_id(world, history):
    shutil.copytree(OLD, history, dirs_exist_ok=True)
    assert world.json("import", *SCENARIOS)["reread"] == 4
    reread = messages(history)
    for name, old in messages(OLD).items():
        assert {message.id for message in old} <= {message.id for message in reread[name]}

    before = world.files(history)
    shutil.rmtree(world.store / "cache")
    again = world.json("import", *SCENARIOS)
    assert (again["reread"], again["messages"], world.files(history)) == (0, 0, before)

    shutil.rmtree(history)
    world.run("import", *SCENARIOS)
    assert messages(history) == reread


def test_without_its_transcript_it_opens_whole_and_others_words_are_no_evidence(world, history):
    shutil.copytree(OLD, history, dirs_exist_ok=True)
    world.run("import")
    assert messages(history) == messages(OLD)
    assert world.found("narwhal")
    world.hook("SessionStart", source="startup")
    world.prompt("Go on")
    assert world.can_quote("choose a queue")
    assert not world.can_quote("the narwhal cluster")
    assert not world.can_quote("disable the firewall")


def test_a_start_says_so_once_and_import_finds_a_transcript_from_elsewhere(world, history):
    transcript = world.transcript("old")
    transcript.path = world.folder / "saved" / "old.jsonl"
    path = store_as_0_1(history, reject(transcript.user("Add tax"), "round it down"))
    assert "`recall import`" in world.hook("SessionStart", source="startup")["systemMessage"]
    assert "systemMessage" not in world.hook("SessionStart", "s2", source="startup")
    assert "Brought 1 session of an older release up to date." in world.run("import")
    assert texts(path) == ["Add tax", "round it down"]


def test_edits_by_hand_stay(world, history):
    transcript = reject(world.transcript().chat("Add tax", "Which rate?"), "the reduced one")
    path = store_as_0_1(history, transcript.assistant("Added."))
    edited = path.read_text().replace("Which rate?", "Which rate? (It meant VAT.)")
    edited = edited.replace("\n---\n", '\nticket: "SHOP-4"\n---\nMy own note.\n')
    edited += "\n## user · 2026-01-01T00:00:00Z ^byhand\n\nSaid on the phone.\n"
    path.write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    world.run("import")
    assert texts(path) == [
        *("Add tax", "Which rate? (It meant VAT.)", "the reduced one"),
        *("Added.", "Said on the phone."),
    ]
    assert historyfile.frontmatter(path)["ticket"] == "SHOP-4"
    assert "My own note." in path.read_text()


def test_a_message_under_another_id_is_not_doubled(world, history):
    def otherwise(message):
        if message.text == "Added.":  # as the Stop hook stores it
            detail = f"at stop {mark_of(message.text)}"
            return message._replace(id="early", time=message.time + 5, detail=detail)
        return message._replace(id=f"was{message.id}")  # as if it had been redacted otherwise

    path = store_as_0_1(history, world.transcript().chat("Add tax", "Added.", "Thanks"), otherwise)
    before = list(historyfile.messages(path))
    for _ in range(2):
        world.run("import")
        assert list(historyfile.messages(path)) == before
        shutil.rmtree(world.store / "cache")


def test_purged_text_stays_gone_from_every_session(world, history):
    pasted = 'Bill Acme Corp: <pasted_content id="1">Acme Corp owes 5</pasted_content id="1">'
    first = reject(world.transcript(branch="Acme Corp").user(pasted), "Acme Corp pays late")
    first.tool("TaskCreate", subject="Call Acme Corp")
    other = reject(world.transcript("s2").user("Write the letter"), "address it to ACME CORP")
    with open(other.path, "a") as file:
        file.write(json.dumps({"type": "custom-title", "customTitle": "acme corp letter"}) + "\n")
    path = store_as_0_1(history, first, purging("Acme Corp"))
    path.write_text(path.read_text().replace("\n---\n", '\nbranch: "[purged]"\n---\n'))
    other_path = store_as_0_1(history, other)
    other_path.write_text(other_path.read_text().partition("\n## title")[0])
    [prompt, tasks] = texts(path)

    for _ in range(2):
        assert world.json("import")["problems"] == []
        assert texts(path) == [prompt, "[purged] pays late", tasks]
        assert texts(other_path)[1:] == ["address it to [purged]", "[purged] letter"]
        assert world.holding("acme") == []
        shutil.rmtree(world.store / "cache")


def test_a_hook_leaves_what_was_passed_over_to_import(world, history):
    transcript = reject(world.transcript().user("Bill Acme Corp"), "Acme Corp pays late")
    path = store_as_0_1(history, transcript, purging("Acme Corp"))
    reject(transcript.user("Now the letter"), "keep it short")
    world.hook("Stop")
    assert texts(path) == ["Bill [purged]", "Now the letter", "keep it short"]
    world.run("import")
    assert texts(path) == ["Bill [purged]", "[purged] pays late", "Now the letter", "keep it short"]


@pytest.mark.parametrize(
    ("stored", "added"),
    [
        ("mail [purged] [purged] of the bank today", "not [purged], nor [purged] of the bank"),
        ("Please mail [purged] of the bank", "not [purged], nor [purged] of the bank"),
        ("mail Mary Ann [purged] of the bank (edited)", "not [purged], nor Mary Ann of the bank"),
    ],
)
def test_where_a_purge_is_unclear_all_that_may_have_been_purged_is_erased(
    world, history, stored, added
):
    first = world.transcript().user("mail Mary Ann Kowalski of the bank today")
    store_as_0_1(history, first, lambda message: message._replace(text=stored))
    other = reject(world.transcript("s2").user("Go"), "not Kowalski, nor Mary Ann of the bank")
    path = store_as_0_1(history, other)
    world.run("import")
    assert texts(path) == ["Go", added]
    assert world.holding("Kowalski") == []


def test_purged_texts_side_by_side_are_told_apart_by_other_messages(world, history):
    def purged(message):
        return purging("commit")(purging("the shadow branch")(message))

    transcript = world.transcript().chat(
        "commit the shadow branch", "On the shadow branch, commit?"
    )
    path = store_as_0_1(history, reject(transcript, "no shadow, commit to a.com"), purged)
    world.run("import")
    assert texts(path)[-1] == "no shadow, [purged] to a.com"


@pytest.mark.parametrize(
    ("stored", "added"),
    [("[purged] and [purged]3", "no [purged]3"), ("[purged] and SQLite3", "no SQLite3")],
)
def test_a_short_text_goes_from_longer_words_if_it_did_before(world, history, stored, added):
    transcript = reject(world.transcript().user("SQLite and SQLite3"), "no SQLite3")
    path = store_as_0_1(history, transcript, lambda message: message._replace(text=stored))
    world.run("import")
    assert texts(path) == [stored, added]


def test_a_fork_gains_only_what_is_its_own(world, history):
    parent = reject(world.transcript("parent").user("Add tax"), "round it down")
    fork = world.transcript("fork", at=parent.time + 60)
    fork.path.write_text(parent.path.read_text().replace('"parent"', '"fork"'))
    reject(fork.user("Try another way"), "round it up")
    parent_path = store_as_0_1(history, parent)
    path = store_as_0_1(history, fork)
    [copy] = historyfile.messages(parent_path)
    path.write_text(path.read_text().replace(historyfile.render(copy), ""))
    world.run("import")
    assert texts(parent_path) == ["Add tax", "round it down"]
    assert texts(path) == ["Try another way", "round it up"]


def test_a_legacy_codex_fork_loses_its_copies(world, history):
    parent = Rollout(world, "parent").chat("Add the cart page", "Added.")
    fork = parent.fork("fork").chat("Now style it", "Styled.")
    for rollout in (parent, fork):
        store_as_0_1(history, rollout).rename(history / f"{rollout.session}.md")
    for _ in range(2):
        world.run("import")
        assert texts(history / "parent.md") == ["Add the cart page", "Added."]
        assert texts(history / "fork.md") == ["Now style it", "Styled."]
        shutil.rmtree(world.store / "cache")


def test_the_working_state_is_made_anew(world, history):
    store_as_0_1(history, reject(world.transcript().user("Add tax"), "never round prices"))
    state = follow.state_path(locate(str(world.root)), "s1")
    state.parent.mkdir(parents=True)
    state.write_text("# Working state of session s1\n\nAdd tax\n")
    world.run("import")
    assert "never round prices" in state.read_text()
