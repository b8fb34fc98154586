"""The page of `recall serve`, in a real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import launch
from tests.support.web import serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright, path, tmp_path_factory.mktemp("browser"))


@pytest.fixture
def page(browser, scene):
    """A tab on the project of `scene`. It may throw nothing, and load nothing from elsewhere."""
    with (
        serving(scene.world) as server,
        browser.new_context(base_url=server.url, timezone_id="UTC") as context,
    ):
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))
        yield page
        assert not faults
