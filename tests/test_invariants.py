"""Whatever a person does, in whatever order, no text is lost and no retired claim is injected."""

import os
import shutil
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from recall_md import Recall, RecallError
from recall_md.store.project import locate

SUBJECTS = st.sampled_from(["heron", "otter", "badger"])
SOMETIMES = st.sampled_from([False, False, True])
has_entries = precondition(lambda self: self.texts)


class Memory(RuleBasedStateMachine):
    """Beside the real store runs a model of it: each id's text, and whether it is current."""

    def __init__(self):
        super().__init__()
        self.memory = Recall(tempfile.mkdtemp(dir=os.environ["HOME"]))
        self.folder = self.memory.init().path
        self.texts, self.current, self.successor = {}, {}, {}
        self.count = 0

    def fresh(self, subject):
        self.count += 1
        return f"The {subject} weighs {self.count} kilos"

    def add(self, id, text):
        self.texts[id], self.current[id] = text, True

    def pick(self, data):
        return list(self.texts)[data.draw(st.integers(0, 50)) % len(self.texts)]

    def standing(self):
        """All that is known of each entry, but for a time that may be its file's."""
        return {entry.id: entry._replace(time=0) for entry in self.memory.entries(all=True)}

    @contextmanager
    def perhaps_undone(self, undone):
        before = self.standing()
        model = dict(self.texts), dict(self.current), dict(self.successor)
        yield
        if undone and self.standing() != before:
            self.memory.undo()
            assert self.standing() == before
            self.texts, self.current, self.successor = model

    @rule(subject=SUBJECTS)
    def write(self, subject):
        text = self.fresh(subject)
        with suppress(RecallError):
            self.add(self.memory.write(text).id, text)

    @rule(subject=SUBJECTS, page=st.sampled_from(["WORKING.md", "registers/zoo.md"]))
    def add_by_hand(self, subject, page):
        text = self.fresh(subject)
        with open(self.folder / page, "a") as file:
            file.write(f"- {text}\n")
        [entry] = [entry for entry in self.memory.entries() if entry.text == text]
        self.add(entry.id, text)

    @has_entries
    @rule(data=st.data(), subject=SUBJECTS)
    def reword_by_hand(self, data, subject):
        entry = self.standing()[self.pick(data)]
        if entry.form == "file":
            path, self.texts[entry.id] = Path(entry.path), self.fresh(subject)
            path.write_text(path.read_text().replace(entry.text, self.texts[entry.id]))

    @has_entries
    @rule(data=st.data(), subject=SUBJECTS, undone=SOMETIMES)
    def edit(self, data, subject, undone):
        id, text = self.pick(data), self.fresh(subject)
        if self.current[id]:
            with self.perhaps_undone(undone):
                self.memory.edit(id, text)
                self.texts[id] = text

    @has_entries
    @rule(data=st.data(), pin=st.booleans(), private=st.booleans(), undone=SOMETIMES)
    def promote(self, data, pin, private, undone):
        with self.perhaps_undone(undone), suppress(RecallError):
            self.memory.promote(self.pick(data), pin=pin, private=private)

    @has_entries
    @rule(data=st.data(), subject=SUBJECTS, undone=SOMETIMES)
    def correct(self, data, subject, undone):
        old, text = self.pick(data), self.fresh(subject)
        if old not in self.successor:
            with self.perhaps_undone(undone):
                new = self.memory.correct(text, old).id
                self.add(new, text)
                self.current[old], self.successor[old] = False, new

    @has_entries
    @rule(data=st.data(), how=st.sampled_from([Recall.forget, Recall.archive]), undone=SOMETIMES)
    def retire(self, data, how, undone):
        id = self.pick(data)
        with self.perhaps_undone(undone):
            how(self.memory, id)
            self.current[id] = False

    @has_entries
    @rule(data=st.data(), undone=SOMETIMES)
    def restore(self, data, undone):
        latest = id = self.pick(data)
        with self.perhaps_undone(undone):
            self.memory.restore(id)
            while latest in self.successor:
                latest = self.successor[latest]
            self.successor.pop(id, None)
            if latest != id:
                self.current[latest], self.successor[latest] = False, id
            self.current[id] = True

    @rule()
    def delete_the_cache(self):
        def answers():
            hits = self.memory.search("heron weighs", limit=0)
            return [(hit.id, hit.status, round(hit.score, 6)) for hit in hits]

        incremental = answers()
        shutil.rmtree(locate(self.memory.folder).cache)
        assert answers() == incremental

    @invariant()
    def no_text_is_lost(self):
        stored = {id: (entry.text, entry.active) for id, entry in self.standing().items()}
        assert stored == {id: (text, self.current[id]) for id, text in self.texts.items()}

    @invariant()
    def no_retired_claim_is_injected(self):
        told = self.memory.context().text
        for id, text in self.texts.items():
            assert self.current[id] or text not in told


TestMemory = Memory.TestCase
TestMemory.settings = settings(max_examples=40, stateful_step_count=25, phases=[Phase.generate])
