"""What a person does on the page."""

from contextlib import contextmanager

from playwright.sync_api import expect


def visit(page, view):
    page.goto("about:blank")
    page.goto(f"/#/{view}")
    page.locator("main > *").first.wait_for()


def open_tab(page, name):
    page.locator("nav").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_have_text(name)


def settled(page):
    """Wait until the page has caught up with a change."""
    expect(page.locator("body.changing")).to_have_count(0)


def press(page, *keys):
    for key in keys:
        settled(page)
        page.keyboard.press(key)


def click(page, name, within="main"):
    settled(page)
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def is_told(page, words):
    expect(page.locator("#toast")).to_contain_text(words)
    settled(page)


def undo(page):
    click(page, "Undo", "#toast")
    is_told(page, "Undone")


@contextmanager
def held_back(page, path):
    """The server is slow: calls to `path` get through only when the block ends."""
    calls = []
    page.route(f"**{path}", lambda call: calls.append(call))
    yield
    while not calls:
        page.wait_for_timeout(20)
    for call in calls:
        call.continue_()
    page.unroute(f"**{path}")
