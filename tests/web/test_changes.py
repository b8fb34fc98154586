"""The routes that change memory: each acts on what was seen, and can be taken back."""

import re

import pytest

from tests.support.scene import texts

LOOP = "Send Maya the report"
CHANGES = {
    "/pin": lambda id: {"ids": [id]},
    "/verify": lambda id: {"ids": [id]},
    "/done": lambda id: {"ids": [id]},
    "/forget": lambda id: {"ids": [id], "reason": "wrong"},
    "/archive": lambda id: {"ids": [id]},
    "/edit": lambda id: {"id": id, "text": "Send Maya the figures", "private": True},
    "/correct": lambda id: {"text": "Send Noor the report", "replaces": [id]},
}


def a_loop(scene):
    scene.file("loop0001", LOOP, "registers/open-loops", gate="commitment", created="2026-01-05")
    return "loop0001"


def as_seen(server, id):
    return {id: server.data(f"/show/{id}")["state"]}


def visible(scene):
    return {path: text for path, text in scene.files().items() if path.suffix == ".md"}


def test_every_change_is_taken_back_to_the_byte(scene, server):
    id = a_loop(scene)
    before = visible(scene)
    for path, body in CHANGES.items():
        reply = server.post(path, **body(id), seen=as_seen(server, id))
        assert reply.status == 200, reply.text
        assert visible(scene) != before, path
        assert server.post("/undo", change=reply.json["change"]).status == 200
        assert before.items() <= visible(scene).items(), path
        assert texts(scene.person.entries()) == [LOOP], path


def test_no_change_is_made_to_an_entry_that_is_not_as_it_was_seen(scene, server):
    id = a_loop(scene)
    seen = as_seen(server, id)
    scene.person.edit(id, "Send Maya the report by Friday")
    before = scene.files()
    for path, body in CHANGES.items():
        reply = server.post(path, **body(id), seen=seen)
        assert (reply.status, "changed" in reply.json["error"]) == (409, True), path
    assert scene.files() == before


def test_a_note_that_was_settled_elsewhere_is_not_settled_again(scene, server):
    id = scene.note("Staging resets on Sundays")
    seen = as_seen(server, id)
    scene.person.promote(id, private=True)
    for path in ("/promote", "/dismiss", "/restore"):
        assert server.post(path, ids=[id], seen=seen).status == 409
    assert not scene.get(id).shared


def test_undo_takes_back_the_named_change_and_leaves_later_ones(scene, server):
    first, second = scene.note("Staging resets on Sundays"), scene.note("Invoices are in euros")
    slip = server.post("/promote", ids=[first]).json["change"]
    scene.person.promote(second)
    assert server.post("/undo", change=slip).json["undone"]["ids"] == [first]
    assert scene.pending() == {first}
    assert server.post("/undo", change=slip).status == 404
    assert scene.pending() == {first}


def test_a_change_that_a_later_one_has_built_on_is_undone_after_it(scene, server):
    id = scene.note("Staging resets on Sundays")
    promotion = server.post("/promote", ids=[id]).json["change"]
    pinning = server.post("/pin", ids=[id]).json["change"]
    assert not server.post("/undo", change=promotion).json["success"]
    assert scene.get(id).pinned
    for change in (pinning, promotion):
        assert server.post("/undo", change=change).status == 200
    assert scene.pending() == {id}


def test_undo_leaves_a_file_that_was_edited_by_hand_since(scene, server):
    id = a_loop(scene)
    change = server.post("/pin", ids=[id]).json["change"]
    scene.file(id, "Send Maya nothing", "registers/open-loops", pinned=True)
    assert not server.post("/undo", change=change).json["success"]
    assert scene.get(id).text == "Send Maya nothing"


def test_what_changes_nothing_has_nothing_to_undo(scene, server):
    id = scene.entry("Staging resets on Sundays", pin=True)
    assert server.post("/pin", ids=[id]).json["change"] is None


def test_every_route_that_changes_needs_the_token_and_our_origin(scene, server):
    paths = server.call("/openapi.json").json["paths"]
    changing = [path for path, methods in paths.items() if methods.keys() != {"get"}]
    assert set(changing) == {*CHANGES, "/promote", "/dismiss", "/restore", "/undo"}
    for path in changing:
        for headers in ({"X-Recall-Token": ""}, {"Origin": "null"}, {"Host": "other.example"}):
            assert server.post(path, headers).status == 403
    for path in paths.keys() - changing:
        assert server.call(path, headers={"Sec-Fetch-Site": "cross-site"}).status == 403


@pytest.mark.parametrize("register", ["facts", "people"])
def test_the_word_on_git_before_a_promotion_is_what_then_happens(scene, server, register):
    id = scene.note("Maya prefers short reports")
    scene.person.edit(id, to=register)
    [note] = server.data("/review")
    [entry] = server.post("/promote", ids=[id]).json["data"]
    assert note["to_git"]["promotion"] == entry["shared"] == (register == "facts")
    assert server.data(f"/show/{id}")["to_git"]["edit"] == entry["shared"]


def test_no_refusal_speaks_of_the_command_line(scene, server):
    note = scene.note("Staging resets on Sundays")
    entry = scene.entry("Invoices are in euros")
    forgotten = scene.entry("The port is 5432")
    scene.person.forget(forgotten)
    corrected = scene.entry("Deploy from the trunk")
    scene.person.correct("Deploy from a tag", corrected)
    scene.page("registers/style.md", "- Tabs in makefiles ^bullet01")
    edits = [
        {"text": ""},
        {"text": "word " * 3000},
        {"text": "The port is 5432"},
        {"to": "../x"},
        {"to": "archive"},
        {"expires": "whenever"},
        {"guard": True},
        {"at": "never"},
        {"at": "finish"},
        {"branches": ["main"]},
        {"unless_ran": ["make"]},
        {"commands": ["make"], "branches": ["origin/main"]},
        {"paths": ["../elsewhere/**"]},
    ]
    replies = [server.post("/edit", id=entry, **edit) for edit in edits]
    replies += [server.post("/edit", id=id, text="New") for id in (forgotten, corrected, "nope")]
    replies += [server.post("/edit", id=id, private=True) for id in (note, "bullet01")]
    replies += [server.post("/done", ids=[note])]
    replies += [server.post(path, ids=[forgotten]) for path in ("/pin", "/promote", "/dismiss")]
    replies += [server.post("/dismiss", ids=[note], **{"for": "ages"})]
    replies += [server.post("/correct", text="Invoices are in euros", replaces=[entry])]
    replies += [server.post("/correct", text="Deploy by hand", replaces=[corrected])]
    replies += [server.post("/undo", change="nope")]
    for query in ("(&regex=true", "x&since=3000-01-01&until=2000-01-01"):
        replies.append(server.call(f"/search?q={query}"))
    replies += [server.call("/replay?branches=main")]

    errors = [reply.json["error"] for reply in replies]
    assert not [error for error in errors if re.search(r"--[a-z]|`recall ", error)]
