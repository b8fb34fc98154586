"""Search, sessions and the other views, at each width and in each theme."""

import re

import pytest
from playwright.sync_api import expect

from tests.e2e.page.steps import open_tab, visit

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
LINKS = "[a](javascript:alert(3)) ![b](http://127.0.0.1:1/b.png)"
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."
TABS = ("Search", "Review", "Registers", "Rules", "Working memory", "Sessions", "Activity")


def test_a_search_leads_to_an_entry_its_corrections_and_its_conversation(scene, page):
    old = scene.entry("Install packages with yarn.", pin=True)
    said = "We moved to pnpm last week."
    scene.talk("Add a date picker", "I will install the packages.", said, "Noted.", session="s1")
    scene.agent().correct("Install packages with pnpm.", old, quote=said)
    page.goto("/")
    page.get_by_role("searchbox").fill("install packages")
    expect(page.locator(".row")).to_contain_text(["with pnpm", "I will install"])
    page.get_by_label("Tier").select_option("register")
    expect(page.locator(".row")).to_have_count(2)
    page.reload()
    expect(page.locator(".row")).to_have_text([re.compile("pinned"), re.compile("superseded")])
    page.locator(".row", has_text="with pnpm").click()
    expect(page.locator(".chain li")).to_contain_text(["with yarn", "with pnpm"])
    page.get_by_role("link", name="Open the conversation").click()
    expect(page.locator(".exchange")).to_have_count(2)
    expect(page.locator(".target")).to_contain_text(said)

    open_tab(page, "Activity")
    expect(page.locator("tbody td")).to_have_text(["model-a", "20", "4", "0", "0"])
    page.locator(".bars a[href]").click()
    expect(page.locator(".row")).to_contain_text("Add a date picker")


def test_a_hit_in_a_long_session_is_marked_and_back_returns_to_it(scene, page):
    filler = "\n\n".join(f"Paragraph {number} is about nothing." for number in range(60))
    for number in range(12):
        answer = (
            f"{filler}\n\nThe **ledger** is case {number}:\n\n```sh\nmake {number}\n```\n\n{filler}"
        )
        turns = ["Warm up", filler, f"Where is book {number}?", answer, "Thanks", filler]
        scene.talk(*turns, session=f"past{number}")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, "search?q=ledger")
    row = page.locator(".row").nth(9)
    expect(row.locator("strong mark")).to_have_text("ledger")
    command = row.locator("pre").inner_text()
    row.get_by_role("link").scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert place > 0

    row.get_by_role("link").click()
    expect(page.locator(".target mark")).to_be_in_viewport()
    page.locator(".target").get_by_label("Copy the code").click()
    expect(page.locator(".target .sample")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == command

    page.go_back()
    expect(row.get_by_role("link")).to_be_focused()
    assert page.evaluate("scrollY") == place


def test_refused_failed_and_succeeded_look_different(scene, page):
    transcript = scene.world.transcript("past").user("Ship it")
    transcript.tool("Bash", "ok", command="make build")
    transcript.tool("Bash", "Exit code 2\nno rule", command="make test", failed=True)
    transcript.tool("Bash", REFUSAL, command="make deploy", failed=True)
    scene.person.import_transcripts(transcript.path)
    visit(page, "session?id=past")
    outcomes = page.locator(".tool summary .tag:last-child")
    expect(outcomes).to_contain_text(["succeeded", "failed", "refused, never ran"])
    assert len(set(outcomes.evaluate_all("all => all.map(e => getComputedStyle(e).color)"))) == 3


def test_stored_markup_stays_text(scene, page):
    id = scene.entry(f"Banner {MARKUP} {LINKS}", "behavior", pin=True)
    scene.note(f"The footer must escape {MARKUP} {LINKS} in names of customers")
    scene.talk(f"Why does {MARKUP} {LINKS} run?", f"```{MARKUP}\n{MARKUP}\n```", branch=MARKUP)
    views = ("registers", "review", "rules", "working", "sessions", "session?id=past")
    for view in (*views, f"entry?id={id}", "search?q=onerror"):
        visit(page, view)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img, main script, main a[href]:not([href^='#'])")).to_have_count(
            0
        )


def test_an_empty_view_says_why_and_the_one_thing_to_do(scene, page):
    page.goto("/")
    for name in TABS:
        open_tab(page, name)
        expect(page.locator(".empty")).to_contain_text("No agent is connected")
        expect(page.locator(".empty pre")).to_have_text("recall install")

    scene.person.install()
    for name in TABS:
        open_tab(page, name)
        is_of_history = name in ("Search", "Sessions", "Activity")
        advice = "recall import" if is_of_history else "/recall-write"
        expect(page.locator(".empty pre")).to_contain_text(advice)

    scene.talk("Add a date picker", "Done.")
    open_tab(page, "Review")
    expect(page.locator(".empty pre")).to_have_text("/recall-learn")


def test_a_bad_search_says_why(page):
    page.goto("/")
    page.get_by_label("Matching").select_option("regex")
    page.get_by_role("searchbox").fill("(")
    expect(page.get_by_role("alert")).to_contain_text("not a valid regex")
    expect(page.get_by_role("alert")).not_to_contain_text("--")


def test_activity_reaches_back_to_the_first_session(scene, page):
    scene.talk("Start the shop", "Started.", days_ago=800)
    visit(page, "activity")
    page.get_by_role("link", name="See all time").click()
    expect(page.locator(".tile").first).to_have_text("Sessions1")
    expect(page.locator(".bars a[href]")).to_have_count(1)


@pytest.mark.parametrize("width", [360, 1280])
def test_no_view_is_wider_than_the_screen(scene, page, width):
    long = "src/" + "deep/" * 40 + "x" * 90
    table = "|" + " a heading |" * 14 + "\n|" + "---|" * 14
    id = scene.entry(f"Never edit `{long}`", "behavior", pin=True, paths=long)
    scene.note(f"Never edit {long} by hand", "behavior")
    scene.talk(f"Edit {long}", f"{table}\n\n```\nedit {long}\n```", branch="b" * 90)
    page.set_viewport_size({"width": width, "height": 740})
    views = ("search?q=edit", "review", "registers", "rules", "working", "sessions", "activity")
    for view in (*views, "session?id=past", f"entry?id={id}"):
        visit(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
    page.get_by_role("button", name="Change trigger").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Close")).to_be_in_viewport()


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    page.goto("/")
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.get_by_role("button", name="Theme: system").click()
    page.reload()
    assert not is_dark()


def test_a_reply_that_is_a_hit_is_not_taken_for_the_persons_words(scene, page):
    scene.talk("Go ahead", "The zebra module is deleted.")
    visit(page, "search?q=zebra")
    expect(page.locator(".row .who")).to_have_text(["You:", "Assistant:"])
