"""Whatever a person does, in whatever order, three things hold."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from recall_md.context.start import Opening
from recall_md.errors import RecallError
from recall_md.memory import correct, gate, lifecycle, promote, scaffold
from recall_md.memory.catalog import Catalog
from recall_md.retrieval import find
from recall_md.retrieval.hit import Scope
from recall_md.store.project import Project

SUBJECTS = st.sampled_from(["heron", "otter", "badger"])
has_entries = precondition(lambda self: self.texts)


class Memory(RuleBasedStateMachine):
    """Beside the real store runs a model of it: each id's text, and whether it is current."""

    def __init__(self):
        super().__init__()
        root = Path(tempfile.mkdtemp(dir=os.environ["HOME"]))
        self.project = scaffold.init(Project(root)).project
        self.texts, self.current, self.successor = {}, {}, {}
        self.count = 0

    def fresh(self, subject):
        self.count += 1
        return f"The {subject} weighs {self.count} kilos"

    def add(self, id, text):
        self.texts[id], self.current[id] = text, True

    def pick(self, data):
        return list(self.texts)[data.draw(st.integers(0, 50)) % len(self.texts)]

    @rule(subject=SUBJECTS)
    def write(self, subject):
        text = self.fresh(subject)
        with suppress(RecallError):
            self.add(gate.write(self.project, gate.Writer(), text).entry.id, text)

    @rule(subject=SUBJECTS, page=st.sampled_from(["WORKING.md", "registers/zoo.md"]))
    def add_by_hand(self, subject, page):
        text = self.fresh(subject)
        with open(self.project.memory.shared / page, "a") as file:
            file.write(f"- {text}\n")
        self.add(Catalog.open(self.project).saying(text)[0].id, text)

    @has_entries
    @rule(data=st.data(), subject=SUBJECTS)
    def reword_by_hand(self, data, subject):
        entry = Catalog.open(self.project).get(self.pick(data))
        if entry.form == "file":
            path, self.texts[entry.id] = Path(entry.path), self.fresh(subject)
            path.write_text(path.read_text().replace(entry.text, self.texts[entry.id]))

    @has_entries
    @rule(data=st.data(), pin=st.booleans(), private=st.booleans())
    def promote(self, data, pin, private):
        with suppress(RecallError):
            promote.promote(
                self.project, [self.pick(data)], promote.Options(pin=pin, private=private)
            )

    @has_entries
    @rule(data=st.data(), subject=SUBJECTS)
    def correct(self, data, subject):
        old, text = self.pick(data), self.fresh(subject)
        if old not in self.successor:
            new = correct.correct(self.project, gate.Writer(), text, [old], []).entry.id
            self.add(new, text)
            self.current[old], self.successor[old] = False, new

    @has_entries
    @rule(data=st.data(), status=st.sampled_from(["forgotten", "archived"]))
    def retire(self, data, status):
        lifecycle.retire(self.project, [id := self.pick(data)], status)
        self.current[id] = False

    @has_entries
    @rule(data=st.data())
    def restore(self, data):
        lifecycle.restore(self.project, [id := self.pick(data)])
        latest = id
        while latest in self.successor:
            latest = self.successor[latest]
        self.successor.pop(id, None)
        if latest != id:
            self.current[latest], self.successor[latest] = False, id
        self.current[id] = True

    @rule()
    def delete_the_cache(self):
        def answers():
            hits = find.ranked("heron weighs", Scope([self.project]), 0).hits
            return [(hit.id, hit.status, round(hit.score, 6)) for hit in hits]

        incremental = answers()
        shutil.rmtree(self.project.cache)
        assert answers() == incremental

    @invariant()
    def no_text_is_lost_and_no_retired_claim_is_injected(self):
        catalog = Catalog.open(self.project)
        assert {e.id: (e.text, e.active) for e in catalog.all()} == {
            id: (text, self.current[id]) for id, text in self.texts.items()
        }
        told = Opening(catalog).as_json()["text"]
        assert not [
            text for id, text in self.texts.items() if text in told and not self.current[id]
        ]


TestMemory = Memory.TestCase
TestMemory.settings = settings(max_examples=40, stateful_step_count=25, phases=[Phase.generate])
