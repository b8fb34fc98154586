"""The review queue."""

from playwright.sync_api import expect

from tests.e2e.page.steps import click, held_back, is_told, press, settled, undo, visit
from tests.support.scene import texts

SUBJECTS = ("Staging resets on Sundays", "Invoices are in euros", "The queue is RabbitMQ")


def test_notes_reviewed_by_keyboard_are_in_the_registers_on_disk(scene, page):
    tag = scene.note("Sign every release tag.", "behavior")
    orders = scene.note("Use Postgres for orders.", "decision", why="concurrent writers")
    staging = scene.note("Staging resets on Sundays.", "fact")
    scene.note("Send Maya the report.", "commitment")
    visit(page, "review")
    steps = [
        ("Sign every", ["Control+y", "j"]),
        ("Use Postgres", ["p"]),
        ("Staging resets", ["r", "t", "Enter", "m"]),
        ("Send Maya", ["d"]),
        ("Sign every", ["y"]),
    ]
    for text, keys in steps:
        expect(page.locator(".candidate .claim")).to_contain_text(text)
        press(page, *keys)
    expect(page.locator(".empty")).to_contain_text("Nothing awaits review")
    expect(page.locator("#pending")).to_be_empty()
    kept = {e.id: (e.register, e.shared, e.pinned) for e in scene.person.entries() if not e.is_note}
    assert kept == {
        tag: ("preferences", True, False),
        orders: ("decisions", True, True),
        staging: ("tech-stack", False, False),
    }


def test_a_note_is_shown_with_the_persons_words_its_replay_and_what_is_known_already(scene, page):
    scene.world.put("CLAUDE.md", "- Never push to main, open a pull request.\n")
    scene.entry("A push to main deploys the shop")
    words = ("not on main, make a branch", "why did you push to main?")
    for number, text in enumerate(words):
        scene.talk(text, "Sorry.", session=f"past{number}")
    said = [scene.id_of(text) for text in words]
    scene.note("Never push to main", "behavior", said=said, commands="git push", guard=True)
    visit(page, "review")
    card = page.locator(".candidate")
    expect(card.locator("blockquote")).to_have_count(2)
    expect(card).to_contain_text("You said it in 2 sessions")
    expect(card).to_contain_text("Once promoted Stops a run of git push.")
    expect(card).to_contain_text("It would have fired in 0 of")
    expect(card.locator(".neighbour")).to_contain_text(["CLAUDE.md:1", "deploys the shop"])
    assert card.locator(".beside").bounding_box()["x"] > card.locator(".claim").bounding_box()["x"]


def test_a_double_click_or_a_held_key_is_one_action(scene, page):
    for text in SUBJECTS:
        scene.note(text)
    visit(page, "review")
    page.locator("button.primary").dblclick(delay=120)
    is_told(page, "Promoted")
    assert len(scene.pending()) == 2

    for _ in range(5):  # all but the first are marked as repeats
        page.keyboard.down("d")
        settled(page)
    is_told(page, "Dismissed")
    assert len(scene.pending()) == 1


def test_a_slip_is_taken_back_and_the_note_is_open_again(scene, page):
    waiting = {scene.note(text) for text in SUBJECTS}
    visit(page, "review")
    first = page.locator(".claim").inner_text()
    for key, word in (("y", "Promoted"), ("d", "Dismissed"), ("l", "Put off")):
        press(page, key)
        is_told(page, f"{word} “{first}”")
        expect(page.locator(".claim")).not_to_have_text(first)
        press(page, "u")
        expect(page.locator(".claim")).to_have_text(first)
        assert scene.pending() == waiting


def test_an_earlier_change_is_undone_without_the_later_ones(scene, page):
    ids = {text: scene.note(text) for text in SUBJECTS}
    visit(page, "review")
    first = page.locator(".claim").inner_text()
    press(page, "y", "y", "d")
    is_told(page, "Dismissed")
    page.reload()
    click(page, "Your changes", "footer")
    page.locator(".changes li", has_text=first).get_by_role("button").click()
    is_told(page, "Undone")
    assert scene.pending() == {ids[first]}


def test_fifty_notes_are_settled_in_two_batches_and_a_batch_is_undone_whole(scene, page):
    scene.log(*(f"- [fact] Service{n}x listens on {n}77 ^note{n:04}" for n in range(50)))
    visit(page, "review")
    expect(page.locator(".item")).to_have_count(50)
    press(page, "x", "j", "x", "j", "x")
    expect(page.locator(".batch")).to_contain_text("3 notes ticked")
    expect(page.locator(".batch .primary")).to_contain_text("to git")
    press(page, "y")
    is_told(page, "Promoted 3 notes, for git to share")
    press(page, "a", "d")
    is_told(page, "Dismissed 47 notes")
    assert not scene.pending()
    undo(page)
    expect(page.locator(".item")).to_have_count(47)


def test_notes_that_say_nearly_the_same_are_shown_together(scene, page):
    alike = ["Run the linter before every push", "Run the linter before each push, always"]
    for text in (alike[0], SUBJECTS[0], alike[1]):
        scene.note(text, "behavior")
    visit(page, "review")
    expect(page.locator(".item")).to_have_count(3)
    expect(page.locator(".group .item")).to_have_count(2)
    for text in alike:
        expect(page.locator(".group")).to_contain_text(text)


def test_a_note_that_has_changed_behind_the_tab_is_shown_and_not_promoted(scene, page):
    id = scene.note(SUBJECTS[0])
    visit(page, "review")
    scene.person.edit(id, "Staging resets on Mondays")
    press(page, "y")
    is_told(page, "It is now: Staging resets on Mondays")
    expect(page.locator(".claim")).to_have_text("Staging resets on Mondays")
    assert scene.pending() == {id}
    press(page, "y")
    is_told(page, "Promoted")
    assert texts(scene.person.entries()) == ["Staging resets on Mondays"]


def test_the_buttons_say_whether_the_chosen_register_goes_to_git(scene, page):
    id = scene.note(SUBJECTS[0])
    visit(page, "review")
    expect(page.locator("button.primary")).to_contain_text("to git")
    page.get_by_label("Register", exact=True).select_option("people")
    expect(page.locator("button.primary")).to_contain_text("stays here")
    page.locator("button.primary").click()
    is_told(page, "out of git")
    assert not scene.get(id).shared


def test_a_slow_reply_does_not_close_a_form_that_was_opened_meanwhile(scene, page):
    for text in SUBJECTS:
        scene.note(text)
    visit(page, "review")
    with held_back(page, "/promote"):
        for key in "yje":
            page.keyboard.press(key)
        page.locator("dialog textarea").fill("Half a thought")
    is_told(page, "Promoted")
    expect(page.locator("dialog textarea")).to_have_value("Half a thought")


def test_the_open_note_of_a_batch_says_where_it_goes_as_the_others_do(scene, page):
    scene.note("Maya is our lead")
    scene.note(SUBJECTS[0])
    visit(page, "review")
    press(page, "a")
    expect(page.locator(".item", has_text="Maya")).to_contain_text("→ people stays here")
    expect(page.locator(".item", has_text="Staging")).to_contain_text("→ facts to git")


def test_a_proposed_correction_is_not_promoted_over_an_entry_that_has_changed(scene, page):
    old = scene.entry("The database port is 5432", private=True)
    made = scene.agent().correct("The database port is 6543", [old])
    visit(page, "review")
    expect(page.locator("button.primary")).to_contain_text("stays here")
    scene.person.edit(old, private=False)
    press(page, "y")
    is_told(page, "It is now: The database port is 5432")
    expect(page.locator("button.primary")).to_contain_text("to git")
    assert scene.pending() == {made.id}


def test_a_note_that_was_shown_as_staying_here_never_goes_to_git(scene, page):
    id = scene.note("Maya is our lead")
    visit(page, "review")
    expect(page.locator("button.primary")).to_contain_text("stays here")
    scene.set(format=1, private_registers="[diary]")
    press(page, "y")
    is_told(page, "would now go to git")
    expect(page.locator("button.primary")).to_contain_text("to git")
    assert scene.pending() == {id}


def test_undo_that_is_pressed_before_the_reply_takes_back_that_change(scene, page):
    waiting = {scene.note(text) for text in SUBJECTS}
    visit(page, "review")
    with held_back(page, "/dismiss"):
        for key in "duu":
            page.keyboard.press(key)
    is_told(page, "Undone: Dismissed")
    assert scene.pending() == waiting


def test_on_a_phone_the_bar_of_a_batch_leaves_room_for_the_notes(scene, page):
    scene.note(SUBJECTS[0])
    page.set_viewport_size({"width": 375, "height": 667})
    visit(page, "review")
    press(page, "a")
    assert page.locator(".batch").bounding_box()["height"] < 667 / 3


def test_a_note_kept_private_is_not_called_out_of_git_when_a_commit_has_it(scene, page):
    scene.world.run("init", "--track-daily")
    scene.note(SUBJECTS[0])
    scene.world.commit()
    visit(page, "review")
    press(page, "m")
    is_told(page, "Git already has this text, in memory/daily/")
