"""What can be done with an entry, and taking it back."""

import re

from playwright.sync_api import expect

from recall_md.model.entry import Status
from tests.e2e.page.steps import click, held_back, is_told, press, settled, undo, visit
from tests.support.scene import day, texts

PORT = "The database port is 5432"


def save(page, **typed):
    for name, text in typed.items():
        page.locator(f"dialog [name={name}]").fill(text)
    click(page, "Save", "dialog")


def test_each_action_of_one_click_says_what_happened_and_is_undone(scene, page):
    scene.file("loop0001", "Send Maya the report", "registers/open-loops", created=day(-9))
    before = scene.get("loop0001")
    actions = [
        ("Pin", "Pinned", lambda entry: entry.pinned),
        ("Verify", "Verified", lambda entry: str(entry.last_verified) == str(day())),
        ("Make private", "private", lambda entry: not entry.shared),
        ("Done", "Closed", lambda entry: entry.status is Status.DONE),
        ("Archive", "Archived", lambda entry: entry.status is Status.ARCHIVED),
        ("Forget", "Forgot", lambda entry: entry.status is Status.FORGOTTEN),
    ]
    visit(page, "entry?id=loop0001")
    for label, word, has_happened in actions:
        click(page, label)
        is_told(page, word)
        assert has_happened(scene.get("loop0001")), label
        undo(page)
        assert scene.get("loop0001").state == before.state, label


def test_an_entry_is_restored_and_shared_and_the_button_names_git(scene, page):
    scene.person.archive(id := scene.entry(PORT, private=True))
    visit(page, f"entry?id={id}")
    click(page, "Restore")
    expect(page.locator(".entry")).to_contain_text("only on this machine")
    click(page, "Share to git")
    expect(page.locator(".entry")).to_contain_text("in git")
    assert scene.get(id).shared and scene.get(id).active


def test_an_entry_is_edited_moved_and_corrected(scene, page):
    id = scene.entry(PORT)
    visit(page, "registers")
    click(page, "Edit")
    expect(page.locator(".reach")).to_contain_text("This goes to git")
    save(page, text="The database listens on 5432", cues="postgres")
    is_told(page, "Edited")
    assert (scene.get(id).text, *scene.get(id).cues) == ("The database listens on 5432", "postgres")

    click(page, "Move")
    page.locator("dialog [name=to]").fill("people")
    expect(page.locator(".reach")).to_contain_text("out of git")
    save(page, to="operations")
    is_told(page, "to operations")

    click(page, "Correct")
    save(page, text="The database listens on 6543")
    expect(page.locator(".chain li")).to_contain_text(["5432", "6543"])
    assert texts(scene.person.entries()) == ["The database listens on 6543"]
    undo(page)
    assert texts(scene.person.entries()) == ["The database listens on 5432"]
    expect(page.locator(".entry .claim")).to_have_text("The database listens on 5432")


def test_a_trigger_is_set_with_its_replay_in_view_and_the_rules_count_it(scene, page):
    transcript = scene.world.transcript("past").user("Add the package")
    transcript.tool("Bash", "added", command="npm install left-pad")
    scene.person.import_transcripts(transcript.path)
    id = scene.entry("Use pnpm, never npm", "behavior")
    visit(page, "rules")
    click(page, "Add trigger")
    page.get_by_label("Commands").fill("npm install")
    page.get_by_role("combobox").select_option("guard")
    expect(page.locator(".replay")).to_contain_text("in 1 of 1 session")
    expect(page.locator(".replay")).to_contain_text("npm install left-pad")
    save(page)
    is_told(page, "Stops a run of npm install")

    assert scene.world.bash("npm install")["permissionDecision"] == "deny"
    scene.talk("I told you, pnpm", "Sorry.", session="later", days_ago=-0.01)
    scene.person.write("Use pnpm, never npm", "behavior", said=scene.id_of("I told you"))
    page.reload()
    row = page.locator(".row")
    expect(row).to_contain_text("Stops a run of npm install")
    expect(row).to_contain_text("Fired 1 time · stopped 1 call")
    expect(row).to_contain_text("said again in 1 session")
    assert scene.get(id).guard


def test_a_refusal_speaks_of_the_form_and_keeps_what_was_typed(scene, page):
    visit(page, f"entry?id={scene.entry(PORT)}")
    click(page, "Add trigger")
    save(page, branches="main")
    expect(page.locator("dialog div.error")).to_contain_text("command")
    expect(page.locator("dialog")).not_to_contain_text(re.compile("--[a-z]"))
    expect(page.locator("dialog [name=branches]")).to_have_value("main")


def test_a_form_on_an_entry_that_has_changed_shows_it_before_it_overwrites(scene, page):
    id = scene.entry(PORT)
    visit(page, f"entry?id={id}")
    click(page, "Edit")
    scene.person.edit(id, "The database port is 5432, also in CI")
    save(page, text="The port is 5432")
    expect(page.locator("dialog .now")).to_contain_text("also in CI")
    assert scene.get(id).text.endswith("also in CI")
    save(page)
    is_told(page, "Edited")
    assert scene.get(id).text == "The port is 5432"


def test_working_memory_that_is_over_budget_is_unpinned_in_place(scene, page):
    scene.set(format=1, working_words=8)
    scene.file("long0001", "Releases are cut from the trunk on Tuesdays", pinned=True)
    scene.file("long0002", "Invoices are numbered for each country", pinned=True)
    visit(page, "working")
    expect(page.locator("main")).to_contain_text("Left out for lack of room")
    page.locator(".row", has_text="Releases").get_by_role("button", name="Unpin").click()
    is_told(page, "Unpinned")
    expect(page.locator(".row")).to_have_count(1)
    expect(page.locator("main")).not_to_contain_text("Left out")


def test_an_entry_is_found_edited_and_put_back_by_keyboard_alone(scene, page):
    def tab_to(words):
        for _ in range(40):
            press(page, "Tab")
            if page.locator(":focus").filter(has_text=re.compile(f"^{words}")).count():
                return press(page, "Enter")
        raise AssertionError(f"Tab does not reach {words}")

    id = scene.entry(PORT)
    visit(page, "activity")
    press(page, "/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("database")
    expect(page.locator(".row")).to_contain_text(PORT)
    tab_to("Open")
    expect(page.locator(".entry")).to_be_visible()
    tab_to("Edit")
    expect(page.locator("dialog textarea")).to_be_focused()
    press(page, "End")
    page.keyboard.type(" unless you say")
    press(page, "Control+Enter")
    is_told(page, "5432 unless you say")
    expect(page.locator(":focus")).to_have_text("Edit")
    press(page, "u")
    is_told(page, "Undone")
    assert scene.get(id).text == PORT


def test_a_refusal_that_comes_after_its_form_was_closed_is_still_told(scene, page):
    visit(page, f"entry?id={scene.entry(PORT)}")
    click(page, "Correct")
    with held_back(page, "/correct"):
        save(page)
        page.keyboard.press("Escape")
    is_told(page, "It says that already")


def test_enter_that_is_held_on_a_button_is_one_action(scene, page):
    for text in ("Send Maya the report", "Rotate the vault key", "Renew the domain"):
        scene.entry(text, "commitment")
    visit(page, "working")
    page.get_by_role("button", name="Done").first.focus()
    page.keyboard.down("Enter")
    is_told(page, "Closed")
    page.keyboard.up("Enter")
    press(page, "Enter")  # the second of a double press is not for another row's button
    settled(page)
    assert len(scene.person.entries()) == 2

    visit(page, f"entry?id={(id := scene.entry(PORT))}")
    page.get_by_role("button", name="Pin").focus()
    for _ in range(2):  # the second is marked as a repeat
        page.keyboard.down("Enter")
        is_told(page, "inned")
    assert scene.get(id).pinned


def test_a_refused_undo_names_its_change_shows_the_entry_and_leads_to_the_others(scene, page):
    first, second = scene.entry(PORT), scene.entry("Invoices are in euros")
    for id in (first, second):
        visit(page, f"entry?id={id}")
        click(page, "Pin")
        is_told(page, "Pinned")
    scene.person.edit(second, "Invoices are in pounds")
    press(page, "u")
    is_told(page, "Not undone")
    expect(page.locator(".claim")).to_have_text("Invoices are in pounds")
    expect(page.locator("#toast")).to_contain_text("Pinned “Invoices are in euros”")
    click(page, "Your changes", "#toast")
    page.locator(".changes li", has_text=PORT).get_by_role("button").click()
    is_told(page, "Undone")
    assert not scene.get(first).pinned


def test_the_last_entrys_buttons_do_nothing_while_the_chosen_one_loads(scene, page):
    scene.entry(PORT)
    scene.entry("Invoices are in euros")
    visit(page, "registers")
    place = page.get_by_role("button", name="Forget").bounding_box()
    with held_back(page, "/show/*"):
        page.locator(".split .row").last.click()
        page.mouse.click(place["x"] + 9, place["y"] + 9)
    settled(page)
    assert len(scene.person.entries()) == 2


def test_the_entry_that_is_chosen_in_a_register_is_in_view_and_next_for_the_keyboard(scene, page):
    for number in range(12):
        scene.file(f"port{number:04}", f"Service{number}x listens on {number}77")
    page.set_viewport_size({"width": 375, "height": 667})
    visit(page, "registers")
    row = page.locator(".split .row").nth(1)
    row.press("Enter")
    expect(page.locator(".claim")).to_have_text(row.locator(".text").inner_text())
    expect(page.get_by_role("button", name="Edit")).to_be_in_viewport()
    press(page, "Tab", "Tab")
    expect(page.locator(":focus")).to_have_text("Edit")
    press(page, "Escape")
    expect(row).to_be_focused()


def test_on_a_phone_the_replay_is_in_view_while_a_trigger_is_typed(scene, page):
    page.set_viewport_size({"width": 375, "height": 667})
    visit(page, f"entry?id={scene.entry(PORT)}")
    click(page, "Add trigger")
    page.get_by_label("Commands").fill("psql")
    expect(page.locator(".replay")).to_contain_text("psql")
    for part in (".replay", ".reach", ":focus"):
        expect(page.locator(f"dialog {part}")).to_be_in_viewport(ratio=1)


def test_an_entry_of_every_project_is_said_to_leave_the_others(scene, page):
    visit(page, f"entry?id={scene.entry(PORT, user=True)}")
    for label in ("For this project only", "Share in this project only to git"):
        click(page, label)
        is_told(page, "Your other projects no longer have it")
        expect(page.locator("#toast")).not_to_contain_text("Commits")
        undo(page)


def test_the_keyboard_stays_with_the_entry_when_its_button_is_gone(scene, page):
    scene.entry(PORT)
    scene.entry("Invoices are in euros")
    visit(page, "registers")
    page.get_by_role("button", name="Archive").press("Enter")
    is_told(page, "Archived")
    press(page, "Tab", "Tab")
    expect(page.locator(":focus")).to_have_text("Restore")


def test_a_form_that_scrolls_opens_in_its_first_field_with_its_buttons_together(scene, page):
    page.set_viewport_size({"width": 375, "height": 667})
    visit(page, f"entry?id={scene.entry(PORT)}")
    click(page, "Add trigger")
    expect(page.get_by_label("Commands")).to_be_focused()
    cancel, saving = (each.bounding_box() for each in page.locator(".foot button").all())
    assert cancel["y"] == saving["y"]
