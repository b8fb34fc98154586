"""The page of `recall serve`, in a real Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.web import serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH")
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("browser"))}
    with sync_playwright() as playwright:
        arguments = [*QUIET, "--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=path, args=arguments, env=env)


@pytest.fixture
def page(browser, shop):
    """A tab on the served project. It may throw nothing, and load nothing from elsewhere."""
    with serving(shop) as server, browser.new_context(base_url=server.url, timezone_id="UTC") as c:
        page, faults = c.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))
        yield page
        assert not faults


def open_tab(page, name):
    page.locator("nav").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)


def test_notes_reviewed_by_keyboard_are_in_the_registers_on_disk(shop, page):
    shop.note("Sign every release tag.", "--gate", "behavior")
    shop.note("Use Postgres for orders.", "--gate", "decision", "--why", "concurrent writers")
    shop.note("Staging resets on Sundays.", "--gate", "fact")
    shop.note("Send Maya the report.", "--gate", "commitment")
    page.goto("/#/review")
    card = page.locator(".candidate")
    steps = [
        ("Sign every", ["Control+y", "j"]),
        ("Use Postgres", ["p"]),
        ("Staging resets", ["r", "t", "Enter", "m"]),
        ("Send Maya", ["d"]),
        ("Sign every", ["y"]),
    ]
    for text, keys in steps:
        expect(card).to_contain_text(text)
        for key in keys:
            page.keyboard.press(key)
    expect(page.locator(".empty")).to_contain_text("Nothing awaits review")
    expect(page.locator("#pending")).to_be_empty()
    kept = {
        path.parent.relative_to(shop.memory).as_posix(): path.read_text()
        for folder in ("registers", "private")
        for path in shop.memory.glob(f"{folder}/*/*.md")
    }
    assert kept.keys() == {"registers/preferences", "registers/decisions", "private/tech-stack"}
    assert "Sign every release tag." in kept["registers/preferences"]
    assert "pinned: true" in kept["registers/decisions"]
    assert shop.json("review")["pending"] == 0


def test_review_shows_the_persons_words_and_a_proposed_guard(shop, page):
    shop.transcript("one").chat("not on main, make a branch", "Done.")
    shop.transcript("two").chat(f"why did you push to main? {MARKUP}", "Sorry.")
    shop.run("import")
    said = [word for each in shop.json("learn")["messages"] for word in ("--said", each["id"])]
    shop.note("Never push to main", *said, "--command", "git push origin main", "--guard")
    page.goto("/#/review")
    card = page.locator(".candidate")
    expect(card.locator("blockquote")).to_have_count(2)
    expect(card).to_contain_text("said in 2 sessions")
    expect(card).to_contain_text("Once promoted Stops a run of git push origin main.")
    expect(card).to_contain_text("It would have fired in 0 of")


def test_a_search_leads_to_an_entry_its_corrections_and_its_conversation(shop, page):
    old = shop.entry("Install packages with yarn.", "--pin")
    said = "We moved to pnpm last week."
    shop.transcript().chat("Add a date picker", "I will install the packages.", said, "Understood.")
    shop.run("import")
    shop.agent().run("correct", "Install packages with pnpm.", "--replaces", old, "--quote", said)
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
    expect(page.locator(".turn")).to_have_count(4)
    expect(page.locator(".target")).to_contain_text(said)

    open_tab(page, "Activity")
    expect(page.locator("tbody td")).to_have_text(["model-a", "20", "4", "0", "0"])
    page.locator(".bars a[href]").click()
    expect(page.locator(".row")).to_contain_text("Add a date picker")

    open_tab(page, "Working memory")
    expect(page.locator(".tile").first).to_contain_text("4 of 1,500 words")
    page.locator(".row").click()
    page.get_by_role("button", name="Unpin").click()
    expect(page.get_by_role("button", name="Pin", exact=True)).to_be_visible()
    assert shop.json("context")["working_words"] == 0


def test_stored_markup_stays_text(shop, page):
    shop.entry(f"Banner {MARKUP}", "--pin")
    shop.note(f"The footer must escape {MARKUP} in names of customers")
    shop.transcript(branch=MARKUP).chat(f"Why does {MARKUP} run?", f"```\n{MARKUP}\n```")
    shop.run("import")
    views = ("registers", "review", "working", "sessions", "session?id=s1", "search?q=onerror")
    for view in views:
        page.goto("about:blank")
        page.goto(f"/#/{view}")
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img, main script")).to_have_count(0)


def test_empty_views_and_failures_say_what_to_do(page):
    page.goto("/")
    advice = {"Review": "write", "Registers": "write", "Working memory": "pin"}
    for name, command in (
        advice | dict.fromkeys(["Sessions", "Activity", "Search"], "import")
    ).items():
        open_tab(page, name)
        expect(page.locator(".empty")).to_contain_text(f"recall {command}")
    page.get_by_label("Matching").select_option("regex")
    page.get_by_role("searchbox").fill("(")
    expect(page.get_by_role("alert")).to_contain_text("not a valid regex")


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
