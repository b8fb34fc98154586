"""A project with some of everything in its memory and history, so that optional keys appear."""

from typing import NamedTuple

SESSION = "aaaa1111"
OLD_CLAIM = "The database port is 5432"
RULE = "Never run npm install in the shop"
EVERY_FIELD = """---
id: every001
title: Lockfile
status: active
gate: commitment
source: user
confidence: high
evidence: said in review
created: 2020-01-01
last_verified: 2020-01-01
due: 2020-02-01
expires: 2999-01-01
pinned: true
guard: true
commands: [npm install]
paths: [pnpm-lock.yaml]
tags: [tools]
origin: notes.md
---
Never run npm install in the shop

Why: it breaks the workspace links
"""
_ENTRIES = {
    "expired1": ("expires: 2020-01-01", "The shop has a code freeze"),
    "stale001": ("last_verified: 2020-01-01", "The shop builds on Jenkins"),
    "done0001": ("status: done", "Buy the shop a domain"),
    "remind01": ("commands: [make deploy]", "Warn support before the shop deploys"),
    "twin0001": ("created: 2020-01-01", "Staging resets every night"),
    "twin0002": ("created: 2020-01-02", "Staging always resets every night"),
    "twin0003": ("created: 2020-01-03", "Staging resets every night."),
    "gone0001": ("paths: [src/gone.py]", "That module is fragile"),
    "fork0001": ("supersedes: gone1234", "Logs go to Loki"),
    "fork0002": ("supersedes: gone1234", "Datadog has what we emit"),
}
_OLD_LOG = f"""# 2020-01-01

- 09:00 [fact] Staging resets every week ^note0001
- 09:01 [fact] Staging resets every week. ^note0002
- 09:02 [commitment] Call the shop's bank ^note0003
  - due: 2020-02-01
- 09:03 [decision] The shop queues on SQS ^note0004
  - why: no servers
  - source: agent
  - confidence: low
  - expires: 2999-01-01
  - session: {SESSION}
- 09:04 [fact] Refund webhooks arrive twice ^note0005
"""


class Ids(NamedTuple):
    superseded: str
    correction: str
    quoted: str  # a note with the user's words as its evidence
    message: str


def populate(world):
    world.put(world.store / "recall.yaml", "semantic: false\n")
    world.run("init")
    _write_by_hand(world)
    world.commit()
    _converse(world)
    agent = world.agent(SESSION)
    old = agent.note(OLD_CLAIM, "--gate", "fact", "--quote", OLD_CLAIM)
    quoted = agent.note("Prices are in cents", "--gate", "fact", "--quote", "keep prices in cents")
    world.run("promote", old, "--pin")
    world.hook("SessionEnd", SESSION)
    new = world.json("correct", "The database port is 6543", "--replaces", old, "--why", "moved")
    message = world.json("history", "--role", "user")["messages"][0]
    return Ids(old, new["id"], quoted, message["id"])


def _write_by_hand(world):
    world.put("memory/registers/preferences/every.md", EVERY_FIELD)
    for id, (fields, text) in _ENTRIES.items():
        world.put(f"memory/registers/facts/{id}.md", f"---\nid: {id}\n{fields}\n---\n{text}\n")
    world.put("memory/registers/open-loops.md", "- [ ] Renew the shop's lease ^loop0001\n")
    world.put("memory/WORKING.md", "## Now\n- Rewriting the shop's checkout ^work0001\n")
    world.put("memory/daily/2020-01-01.md", _OLD_LOG)
    world.put("memory/archive/facts/a.md", "---\nstatus: archived\n---\nThe shop had a kiosk\n")
    world.put(world.store / "memory/registers/facts/b.md", "Call it a shop, not a store\n")


def _converse(world):
    talk = world.transcript(SESSION)
    talk.user(f"Connect the shop to its database. {OLD_CLAIM}.")
    talk.assistant("I will connect the shop.")
    talk.tool("Read", file_path="src/shop.py").tool("Edit", file_path="src/shop.py")
    talk.tool("TodoWrite", todos=[{"content": "Test the shop", "status": "pending"}])
    talk.tool("Bash", "Exit code 1", failed=True, command="pytest tests/shop")
    talk.tool("Bash", "[main 1234abc] Connect the shop", command="git commit -m Connect")
    talk.user("We connected the shop.", isCompactSummary=True)
    talk.chat("We always keep prices in cents", "Noted. " + "The till adds up cents. " * 1000)
    world.hook("Stop", SESSION)


def overfill_working_memory(world):
    """Pin more than a start can give, so that something is left out."""
    world.put("memory/registers/facts/huge.md", "---\npinned: true\n---\n" + "huge " * 16_000)
