"""Renew docs/screenshot.png: the review of an invented project, in Chromium.

Run it from the root of a clone: .venv/bin/python -m scripts.screenshot
"""

import shutil
import tempfile
import time

from playwright.sync_api import sync_playwright

from tests.support.browser import launch
from tests.support.days import DAY
from tests.support.web import serving
from tests.support.world import REPOSITORY, World

SAID = (
    "Not on main, please. Make a branch and open a PR.",
    "you committed to main again, move that to a branch",
    "Never commit on main here, it deploys.",
)
INSTRUCTIONS = "# Shop\n\n- Work on a branch, and never commit directly on main.\n"
NOTES = (
    ("Keep prices in cents, never as floats.", "behavior"),
    ("Run `pnpm lint` before you push.", "behavior"),
    ("The payment sandbox is reset every Sunday night.", "fact"),
)


def furnish(world):
    world.run("init")
    world.put("CLAUDE.md", INSTRUCTIONS)
    for number in range(9):
        lapse = number < len(SAID)
        start = time.time() - (2 + 5 * number) * DAY
        session = world.transcript(f"s{number}", at=start, branch="main" if lapse else "fix")
        session.user(f"Fix the rounding in invoice {number}, and commit")
        session.tool("Bash", "1 file changed", command="git commit -am 'Round half up'")
        session.assistant("It is fixed and committed.")
        if lapse:
            session.chat(SAID[number], "It is on a branch now.")
    world.run("import")
    world.entry("Every commit on main is deployed to production.")

    evidence = []
    for message in world.json("learn")["messages"]:
        if message["text"] in SAID:
            evidence += ["--said", message["id"]]
    trigger = ["--command", "git commit", "--branch", "main", "--guard"]
    world.note("Never commit on main; work on a branch.", "--gate", "behavior", *evidence, *trigger)
    for text, gate in NOTES:
        world.note(text, "--gate", gate)


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        world = World(folder)
        furnish(world)
        browser = launch(playwright, shutil.which("chromium"), world.home)
        with serving(world) as server:
            page = browser.new_page(viewport={"width": 1280, "height": 860})
            page.goto(f"{server.url}#/review")
            page.locator(".candidate").wait_for()
            page.screenshot(path=REPOSITORY / "docs" / "screenshot.png")
        browser.close()


if __name__ == "__main__":
    main()
