"""Where a repository fetches from and pushes to, in one spelling."""

from __future__ import annotations

import os
import re
from pathlib import Path

from recall_md.store import files, git

_URL = r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)(?::\d*)?(.*)"
_SCP = r"(?:[^/]*@)?(\[[^\]]*\]|[^/\\:]{2,}):(.*)"  # one letter and a colon is a drive


def address(url: str, base: Path) -> str:
    """The same for every spelling of a repository. A relative path starts from `base`."""
    url = url.strip()
    lower = url.lower()
    if lower.startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        return _on_disk(base / url2pathname(urlsplit(url).path))
    found = re.fullmatch(_URL, lower) or re.fullmatch(_SCP, lower)
    if not found:
        return _on_disk(base / os.path.expanduser(url))
    host, path = found.groups()
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    parts = [part for part in path.split("/") if part not in ("", ".", "~", ".git")]
    return "/".join([host.removeprefix("www."), *parts]).removesuffix(".git")


def as_written(checkout: git.Checkout) -> list[str]:
    """The address of each remote in the repository's own settings. This does not start git."""
    found = set()
    in_remote = False
    for line in files.read(checkout.common / "config").split("\n"):
        key, _, value = line.strip().partition("=")
        if key.startswith("["):
            in_remote = key.lower().startswith("[remote ")
        elif in_remote and key.strip().lower() == "url":
            url = value.strip().strip('"').replace("\\\\", "\\")
            found.add(address(url, checkout.main or checkout.common))
    return sorted(found)


def urls(root: Path) -> dict[str, list[str]]:
    """By the name of each remote, the URLs that git uses for it, after any `insteadOf`."""
    found: dict[str, list[str]] = {}
    for line in (git.run(root, "remote", "--verbose") or "").splitlines():
        if listed := re.fullmatch(r"(\S+)\t(.+) \((?:fetch|push)\).*", line):
            found.setdefault(listed[1], []).append(listed[2])
    return found


def _on_disk(path: Path) -> str:
    """Git takes `shop`, `shop/.git` and, if there is no `shop`, `shop.git` for one repository."""
    real = Path(os.path.realpath(path))
    with_suffix = f"{real}.git"
    is_a_repository = os.path.exists(real / ".git") or os.path.exists(real / "HEAD")
    if not is_a_repository and os.path.isdir(with_suffix):
        real = Path(os.path.realpath(with_suffix))
    return os.path.normcase(real.parent if real.name == ".git" else real)
