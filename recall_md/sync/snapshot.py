"""One commit of the remote, and how the folders of this machine compare with it."""

from __future__ import annotations

from recall_md.sync import erased, purges
from recall_md.sync.folders import Folder
from recall_md.sync.repository import Repository, Tree
from recall_md.sync.sides import Files, Sides
from recall_md.sync.state import State


class Snapshot:
    def __init__(self, repository: Repository, head: str, state: State) -> None:
        self.repository = repository
        self.head = head
        self.tree = repository.tree(head)
        # A rewritten remote has no commit in common with us, and so deletes nothing.
        self._bases = state.last_level_among(repository.ancestry(head))

    def was_synced(self, folder: Folder) -> bool:
        """Whether it ever was, even with a remote that is gone."""
        return folder.link in self._bases

    def base_of(self, folder: Folder) -> Tree:
        """The commit that `folder` was last level with; empty if there is none to go by."""
        commit = self._bases.get(folder.link) or self._bases.get(folder.link_before_init)
        if not commit or folder.label not in self.tree:
            return {}
        return self.repository.tree(commit)

    def content(self, tree: Tree, path: str) -> bytes:
        """Empty if there is no such file."""
        return self.repository.read(tree[path]) if path in tree else b""

    def their_files(self, folder: Folder) -> Files:
        return self._read(folder.within(self.tree))

    def all_files(self, folder: Folder) -> Sides[Files]:
        base = self._read(folder.within(self.base_of(folder)))
        ours = {name: path.read_bytes() for name, path in folder.scan().items()}
        return Sides(base, ours, self.their_files(folder))

    def differing_files(self, folder: Folder) -> Sides[Files]:
        """Less those that are the same here and there, which spares reading them from git."""
        base = folder.within(self.base_of(folder))
        theirs = folder.within(self.tree)
        ours = {}
        for name, path in folder.scan().items():
            content = path.read_bytes()
            if theirs.get(name) == self.repository.blob_id(content):
                del theirs[name]
                base.pop(name, None)
            else:
                ours[name] = content
        return Sides(self._read(base), ours, self._read(theirs))

    def purged_texts(self, folders: list[Folder]) -> list[str]:
        """What either side has purged and the other still holds, longest first."""
        by_us: set[str] = set()
        by_them: set[str] = set()
        for folder in folders:
            base, ours, theirs = self.differing_files(folder)
            scope = purges.scope_of(folder)
            for old in (base, theirs):
                by_us |= erased.texts_between(old, ours, folder.holds, scope)
            for old in (base, ours):
                by_them |= erased.texts_between(old, theirs, folder.holds, scope)

        # A purge leaves no occurrence behind. Where one is left, this was an edit by hand.
        if by_us or by_them:
            for folder in folders:
                whole = self.all_files(folder)
                by_us -= erased.occurring(by_us, whole.ours, folder.holds)
                by_them -= erased.occurring(by_them, whole.theirs, folder.holds)
        return sorted(by_us | by_them, key=lambda text: (-len(text), text))

    def _read(self, tree: Tree) -> Files:
        return {name: self.repository.read(blob) for name, blob in tree.items()}
