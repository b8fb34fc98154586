"""Our bare copy of the remote. Git only stores and transports: it never sees a working tree."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import time
from pathlib import Path

from recall_md.errors import RecallError
from recall_md.sync import git

BRANCH = "refs/heads/recall-sync"
_FETCHED = "refs/fetched/recall-sync"
_NEXT = "refs/next"
_SHA1, _SHA256 = "sha1", "sha256"
_PLAIN_FILE_MODES = ("100644", "100755")

Tree = dict[str, str]  # the blob of each file, by its path
Changes = dict[str, bytes | None]  # by path; None deletes


class Repository:
    """The caller holds the lock that keeps other syncs out. The commit "" is an empty remote."""

    def __init__(self, folder: Path) -> None:
        if not shutil.which("git"):
            raise RecallError("sync needs git, which is not on PATH. Install it and try again.")
        self._home = folder
        self._trees: dict[str, Tree] = {"": {}}
        self._reader: subprocess.Popen[bytes] | None = None
        folder.mkdir(exist_ok=True)
        for stale in list(folder.rglob("*.lock")):  # left by a killed git
            stale.unlink(missing_ok=True)
        self._open(_SHA256 if self._folder_for(_SHA256).exists() else _SHA1)

    def close(self) -> None:
        if self._reader:
            self._reader.communicate()
            self._reader = None

    def blob_id(self, content: bytes) -> str:
        """What git calls `content`."""
        blob = b"blob %d\0" % len(content) + content
        return hashlib.new(self._hash, blob, usedforsecurity=False).hexdigest()

    def fetch(self, remote: str) -> str:
        """The remote's newest commit. From here on, objects are named as the remote names them."""
        try:
            return self._fetch(remote)
        except git.OtherHash:
            self._open(_SHA256 if self._hash == _SHA1 else _SHA1)
            return self._fetch(remote)

    def push(self, remote: str, commit: str) -> None:
        self._push(remote, f"{commit}:{BRANCH}")

    def ancestry(self, commit: str) -> set[str]:
        """`commit` and all before it."""
        if not commit:
            return set()
        return set(git.run(self.folder, "rev-list", commit).split())

    def tree(self, commit: str) -> Tree:
        """The plain files of a commit. Links and submodules are left out."""
        if commit not in self._trees:
            self._trees[commit] = self._list(commit)
        return self._trees[commit]

    def read(self, blob: str) -> bytes:
        if not self._reader:  # one process for all, as there may be thousands
            self._reader = git.start(self.folder, "cat-file", "--batch")
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests and replies
        requests.write(f"{blob}\n".encode())
        requests.flush()
        try:
            _blob, _type, size = replies.readline().split()
        except ValueError:
            raise RecallError(f"{self.folder} is damaged. Delete it and sync again.") from None
        content = replies.read(int(size))
        replies.readline()
        return content

    def commit(self, parent: str, changes: Changes) -> str:
        """A commit on top of `parent`. This way needs no identity, and converts no line ends."""
        committer = f"recall <recall@localhost> {int(time.time())} +0000"
        script = [f"commit {_NEXT}\ncommitter {committer}\n".encode(), _data(b"Sync\n")]
        if parent:
            script.append(f"from {parent}\n".encode())
        for path, content in changes.items():
            if content is None:
                script.append(f"D {path}\n".encode())
            else:
                script += [f"M 100644 inline {path}\n".encode(), _data(content)]
        script.append(b"done\n")
        git.run(self.folder, "fast-import", "--quiet", "--force", "--done", given=b"".join(script))
        return git.run(self.folder, "rev-parse", _NEXT).strip()

    def _folder_for(self, hash: str) -> Path:
        """A repository has one hash. The second lies in the first, so that one deletion is all."""
        return self._home if hash == _SHA1 else self._home / f"{hash}.git"

    def _open(self, hash: str) -> None:
        self.close()
        self._hash = hash
        self.folder = self._folder_for(hash)
        self.folder.mkdir(exist_ok=True)
        options = [] if hash == _SHA1 else [f"--object-format={hash}"]  # new in git 2.29
        git.run(self.folder, "init", "--quiet", "--bare", "--template=", *options)

    def _fetch(self, remote: str) -> str:
        refspec = f"+{BRANCH}*:{_FETCHED}*"  # a pattern, unlike a name, may match nothing
        git.run(self.folder, "fetch", "--quiet", "--prune", "--no-tags", remote, refspec)
        head = git.run(self.folder, "for-each-ref", "--format=%(objectname)", _FETCHED).strip()
        if not head:
            self._check_hash(remote)
        return head

    def _check_hash(self, remote: str) -> None:
        """With nothing to fetch, only a push tells. A dry run sends nothing."""
        try:
            self._push(remote, f":{BRANCH}", "--dry-run")
        except git.OtherHash:
            raise
        except git.GitFailed:
            pass  # the real push will say why

    def _push(self, remote: str, refspec: str, *options: str) -> None:
        command = ["push", "--quiet", "--no-verify", *options]
        if os.path.isabs(remote) or remote.startswith("file://"):
            # A remote on this disk would take its hooks from the user's global settings.
            command.append("--receive-pack=git -c core.hooksPath=hooks receive-pack")
        git.run(self.folder, *command, remote, refspec)

    def _list(self, commit: str) -> Tree:
        tree = {}
        for row in git.run(self.folder, "ls-tree", "-r", "-z", commit).split("\0"):
            if row.startswith(_PLAIN_FILE_MODES):
                details, _, path = row.partition("\t")
                _mode, _type, blob = details.split()
                tree[path] = blob
        return tree


def _data(content: bytes) -> bytes:
    """`content` as `git fast-import` takes it."""
    return b"data %d\n" % len(content) + content
