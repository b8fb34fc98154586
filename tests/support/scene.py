"""A project's memory, set up and looked at in this process."""

import json
import time
from datetime import date, timedelta

from recall_md.api.recall import Recall
from recall_md.model.actor import Actor
from recall_md.retrieval.coverage import Coverage
from recall_md.retrieval.shelf import Shelf
from recall_md.store.project import locate
from tests.support.days import DAY


def day(offset=0):
    """Today, or so many days from it."""
    return date.today() + timedelta(offset)


def ids(things):
    return [thing.id for thing in things]


def texts(things):
    return [thing.text for thing in things]


class Scene:
    """A fresh clone of a project with memory. Each look at it sees the files as they then are."""

    def __init__(self, world):
        self.world = world
        self.set(format=1)
        self.person = Recall(world.root)
        self._shelves = []

    def agent(self, session="s1"):
        return Recall(self.world.root, Actor.agent(session))

    @property
    def project(self):
        return locate(self.world.root)

    @property
    def shelf(self):
        self._shelves.append(Shelf(self.project))
        return self._shelves[-1]

    @property
    def catalog(self):
        return self.shelf.catalog

    def coverage(self, **limits):
        return Coverage([self.shelf], **limits)

    def get(self, id):
        return self.catalog.get(id)

    def start(self):
        """What a session would be told, less the protocol."""
        context = self.person.context()
        return "\n\n".join([context.briefing, *context.pages])

    def pending(self):
        return set(ids(self.catalog.pending()))

    def files(self):
        return self.world.files(self.world.memory)

    def note(self, text, gate="fact", **options):
        return self.person.write(text, gate, **options).id

    def entry(self, text, gate="fact", **options):
        """Write and promote."""
        self.person.promote(id := self.note(text, gate), **options)
        return id

    def file(self, id, text, folder="registers/facts", **keys):
        """An entry file, as a person or a teammate would leave it."""
        header = [f"{key}: {json.dumps(value, default=str)}" for key, value in keys.items()]
        content = "\n".join(["---", f"id: {id}", *header, "---", text, ""])
        return self.world.put(f"memory/{folder}/{id}.md", content)

    def page(self, name, *lines):
        return self.world.put(f"memory/{name}", "\n".join(lines) + "\n")

    def log(self, *lines, days_ago=1):
        return self.page(f"daily/{day(-days_ago)}.md", *lines)

    def set(self, **settings):
        self.page("recall.yaml", *(f"{key}: {value}" for key, value in settings.items()))

    def talk(self, *turns, session="past", days_ago=0, **options):
        """A session that is over, and is in history."""
        at = time.time() - 600 - days_ago * DAY
        transcript = self.world.transcript(session, at=at, **options).chat(*turns)
        self.person.import_transcripts(transcript.path)

    def id_of(self, text, session=None):
        """Of the latest message in history that starts so."""
        said = self.person.history(last=0, session=session)
        return [message.id for message in said if message.text.startswith(text)][-1]

    def close(self):
        for shelf in self._shelves:
            shelf.close()
