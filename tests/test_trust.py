"""Across branches and merges: nothing retired is delivered, nothing else is lost, nothing leaks."""

import copy
import os
import shutil
import subprocess
import tempfile

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from recall_md import Recall
from recall_md.store.project import locate

BRANCHES = st.sampled_from(["main", "left", "right"])
# Each shares nearly all of its words with the others.
SUBJECTS = st.sampled_from(["staging port", "production port", "legacy staging port"])
PICK = st.integers(0, 50)
has_current = precondition(lambda self: self.model.current())


class Model:
    """What the person has done. A value, such as `u7u`, stands for the one text that has it."""

    def __init__(self):
        self.values = {}  # by id: all that it has said, on any branch
        self.retired = set()
        self.shared = set()  # ids
        self.shareable = set()  # values

    def current(self):
        return [id for id in self.values if id not in self.retired]


class Clone(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.mkdtemp(dir=os.environ["HOME"])
        self.git("init", "-q", "-b", "main")
        self.memory = Recall(self.folder)
        self.memory.init()
        self.commit()
        self.git("branch", "left")
        self.git("branch", "right")
        self.model = Model()
        self.earlier = []  # the model before each step that can be undone
        self.count = 0

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.folder, capture_output=True, text=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")
        self.earlier = []  # what other branches may have merged is not ours to take back

    def fresh(self, subject):
        self.count += 1
        return f"u{self.count}u", f"The {subject} is u{self.count}u"  # no id has a "u"

    def pick(self, number):
        current = self.model.current()
        return self.memory.show(current[number % len(current)]).entry

    def step(self):
        self.earlier.append(copy.deepcopy(self.model))

    def share(self, id, value):
        self.model.shared.add(id)
        self.model.shareable.add(value)

    @rule(subject=SUBJECTS)
    def write(self, subject):
        value, text = self.fresh(subject)
        self.model.values[self.memory.write(text).id] = [value]
        self.earlier = []

    @has_current
    @rule(number=PICK, private=st.booleans(), pin=st.booleans())
    def promote(self, number, private, pin):
        entry = self.pick(number)
        if entry.unreviewed:
            self.step()
            self.memory.promote(entry.id, private=private, pin=pin)
            if not private:
                self.share(entry.id, entry.text.split()[-1])
        elif not entry.elsewhere:
            self.step()
            self.memory.promote(entry.id, to="here" if entry.register == "there" else "there")

    @has_current
    @rule(number=PICK)
    def share_by_name(self, number):
        entry = self.pick(number)
        if not entry.unreviewed and not entry.shared:
            self.step()
            self.memory.edit(entry.id, private=False)
            self.share(entry.id, entry.text.split()[-1])

    @has_current
    @rule(number=PICK, subject=SUBJECTS)
    def edit(self, number, subject):
        entry, (value, text) = self.pick(number), self.fresh(subject)
        if not entry.elsewhere:
            self.step()
            self.memory.edit(entry.id, text)
            self.model.values[entry.id].append(value)
            if entry.id in self.model.shared:
                self.share(entry.id, value)

    @has_current
    @rule(number=PICK, by_wording=st.booleans())
    def correct(self, number, by_wording):
        old = self.pick(number)
        *subject, old_value = old.text.split()
        value, _ = self.fresh("")
        self.step()
        named = [] if by_wording else [old.id]
        new = self.memory.correct(" ".join([*subject, value]), named, was=old_value).id
        self.model.values[new] = [value]
        self.model.retired.add(old.id)
        if old.id in self.model.shared:
            self.share(new, value)

    @has_current
    @rule(number=PICK)
    def forget(self, number):
        id = self.pick(number).id
        self.step()
        self.memory.forget(id)
        self.model.retired.add(id)

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.memory.undo()
        self.model = self.earlier.pop()

    @rule(branch=BRANCHES)
    def switch(self, branch):
        self.commit()
        assert self.git("switch", "-q", branch).returncode == 0

    @rule(branch=BRANCHES)
    def merge(self, branch):
        self.commit()
        if self.git("merge", "-q", "--no-edit", "-X", "theirs", branch).returncode:
            self.git("merge", "--abort")

    @rule()
    def delete_the_cache(self):
        shutil.rmtree(locate(self.folder).cache, ignore_errors=True)

    @invariant()
    def only_what_was_named_is_retired(self):
        assert sorted(entry.id for entry in self.memory.entries()) == sorted(self.model.current())

    @invariant()
    def nothing_retired_is_delivered(self):
        told = self.memory.context().text
        found = [hit.text for hit in self.memory.search("port", limit=0) if hit.status == "active"]
        for id in self.model.retired:
            assert not any(value in " ".join([told, *found]) for value in self.model.values[id])

    @invariant()
    def nothing_private_is_in_a_tracked_file(self):
        tracked = self.git("grep", "--untracked", "", "--", "memory").stdout  # with their names
        for values in self.model.values.values():
            assert not any(value in tracked for value in set(values) - self.model.shareable)


TestClone = Clone.TestCase
TestClone.settings = settings(max_examples=30, stateful_step_count=30, phases=[Phase.generate])
