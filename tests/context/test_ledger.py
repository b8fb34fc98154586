"""What a session's context holds."""

import pytest

from recall_md.context import ledger
from recall_md.context.ledger import Ledger, Reason, Recalled
from recall_md.model.entry import Entry
from recall_md.store import live
from tests.support.scene import day, ids

TABS, PNPM = Entry("tabs", "Use tabs"), Entry("pnpm", "Use pnpm")
GUARD = Recalled(PNPM, Reason.GUARDS_CALL, "Bash")


@pytest.fixture
def held():
    return Ledger(live.load(""))


def test_a_ledger_is_kept_between_hooks_and_for_one_session_alone():
    with ledger.editing("s1") as held:
        held.add_part("briefing")
        held.begin_news(1e9, [])
        held.add_told([TABS])
        held.add_injections([GUARD])
    held, other = Ledger(live.load("s1")), Ledger(live.load("s2"))
    assert (held.has_part("briefing"), held.has_part("memory-1")) == (True, False)
    assert (held.news_since, held.told) == (1e9, ledger.versions([TABS]))
    assert [each[:3] for each in held.injections()] == [("pnpm", Reason.GUARDS_CALL, "Bash")]
    assert (other.news_since, other.told) == (0, {})


def test_what_was_told_or_was_there_at_the_start_is_no_news(held):
    held.begin_context(ledger.versions([TABS]))
    assert (held.is_news(TABS), held.is_news(PNPM)) == (False, True)
    held.begin_news(1e9, [PNPM])
    assert not held.is_news(PNPM)


def test_a_new_context_forgets_entries_and_reminders_but_old_news_stays_old(held):
    held.add_told([PNPM])
    held.add_reminders([GUARD], "")
    held.begin_context(ledger.versions([TABS]))
    assert list(held.told) == ["tabs"]
    assert not held.was_reminded(GUARD, "")
    assert not held.is_news(PNPM)


def test_a_reminder_counts_for_one_agent_and_a_stop_is_no_reminder(held):
    held.add_reminders([GUARD], "")
    assert held.was_reminded(GUARD._replace(detail="Edit"), "")
    assert not held.was_reminded(GUARD, "subagent")
    assert not held.was_reminded(GUARD._replace(reason=Reason.ABOUT_CALL), "")


def test_only_the_latest_injections_are_kept(held):
    held.add_injections([GUARD._replace(entry=Entry(str(n), "")) for n in range(500)])
    assert ids(held.injections()) == [str(n) for n in range(300, 500)]


@pytest.mark.parametrize("change", [{"text": "Use spaces"}, {"why": "Make"}, {"due": day()}])
def test_a_version_changes_with_what_the_model_is_told(change):
    assert ledger.version(TABS._replace(**change)) != ledger.version(TABS)


def test_moving_or_verifying_an_entry_makes_no_new_version():
    moved = TABS._replace(path="elsewhere", last_verified=day(), time=1e9)
    assert ledger.version(moved) == ledger.version(TABS)


def test_every_reason_has_words_of_its_own():
    assert len({reason.worded("Bash") for reason in Reason}) == len(Reason)
