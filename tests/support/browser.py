"""A real Chromium that talks to nothing but the page."""

import os

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def launch(playwright, path, home):
    arguments = [*_QUIET, "--disable-gpu", "--disable-quic"]
    env = {"PATH": os.environ["PATH"], "HOME": str(home)}
    return playwright.chromium.launch(executable_path=path, args=arguments, env=env)
