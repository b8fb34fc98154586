"""The one table of who may do what."""

import pytest

from recall_md.api.authorize import Action, Request, authorize
from recall_md.cli.app import build
from recall_md.model.actor import Actor, Party
from recall_md.store.live import SlashCommand

AGENT = Actor.agent("s1")
READING = {"context", "history", "list", "maintain", "review", "search", "sessions", "show"}
READING |= {"replay", "stats", "status", "--help"}
NOTING = {"write", "log", "handoff", "done", "learn"}


def answered(actor, verdict, slash_command="", replies=0, **details):
    typed = SlashCommand(slash_command, replies=replies) if slash_command else None
    return {a for a in Action if authorize(actor, Request(a, **details), typed) == verdict}


def test_the_person_may_do_anything():
    assert answered(Actor.person(), "allow", everywhere=True, writes=True) == set(Action)


def test_an_agent_may_read_and_note_and_is_asked_about_the_rest():
    assert answered(AGENT, "allow") == READING | NOTING
    assert answered(AGENT, None) == {"export"}
    assert answered(AGENT, "deny") == set()
    assert answered(AGENT, "ask") >= {"promote", "edit", "undo", "correct", "purge"}


def test_a_quote_vouches_for_a_correction_and_nothing_else():
    assert answered(AGENT, "allow", vouched=True) == READING | NOTING | {"correct"}


@pytest.mark.parametrize("wider", ["everywhere", "writes"])
def test_an_agent_is_asked_about_any_call_that_reaches_further(wider):
    assert answered(AGENT, "ask", **{wider: True}) == set(Action)


def test_a_slash_command_lifts_the_question_for_its_own_commands():
    lifted = answered(AGENT, "allow", "recall-promote") - answered(AGENT, "allow")
    assert lifted == {"promote", "dismiss", "pin"}


def test_learning_lifts_promotion_only_once_the_person_has_answered():
    usual = answered(AGENT, "allow")
    assert answered(AGENT, "allow", "recall-learn") - usual == {"import"}
    after_a_reply = answered(AGENT, "allow", "recall-learn", replies=1) - usual
    assert after_a_reply == {"import", "promote", "dismiss", "pin"}


def test_setting_up_one_project_is_no_consent_to_import_all():
    assert "import" in answered(AGENT, "allow", "recall-init")
    assert "import" in answered(AGENT, "ask", "recall-init", everywhere=True)


def test_a_call_that_has_been_through_the_hook_is_not_refused_again():
    assert answered(AGENT._replace(cleared=True), "allow") == set(Action)


def test_a_visitor_only_reads():
    visitor = Actor(Party.VISITOR)
    assert answered(visitor, "allow", "recall-promote", everywhere=True) == READING | {"export"}
    assert answered(visitor, "deny", writes=True) == set(Action)


def test_every_command_but_the_doors_has_its_action():
    unnamed = {name for name in build().commands if Action.of_command(name) is Action.OTHER}
    assert unnamed == {"hook", "serve", "mcp"}
