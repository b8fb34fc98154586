"""What upkeep finds, and what it may archive."""

from recall_md.memory.maintain import Concern
from recall_md.store import usage
from tests.support.scene import day, ids


def found(scene):
    return {finding.id: finding.kind for finding in scene.person.maintain().findings}


def put_dated_entries(scene):
    scene.file("expired", "Staging is frozen", expires=day(-1))
    scene.file("retired", "Use tabs", status="forgotten")
    scene.file("overdue", "Ring Dana", due=day(-1))
    scene.file("stale1", "Builds are slow", last_verified=day(-400))
    scene.file("pinned", "Invoices go to Acme", last_verified=day(-400), pinned=True)
    scene.file("fresh1", "Send the audit", due=day(), expires=day())


def test_a_report_names_what_is_past_its_date_and_changes_nothing(scene):
    put_dated_entries(scene)
    before = scene.files()
    assert found(scene) == {
        "expired": Concern.EXPIRED,
        "retired": Concern.RETIRED,
        "overdue": Concern.OVERDUE,
        "stale1": Concern.STALE,
        "pinned": Concern.STALE,
    }
    assert scene.files() == before


def test_applying_archives_what_is_over_and_only_on_request_the_stale_and_unpinned(scene):
    put_dated_entries(scene)
    assert set(ids(scene.person.maintain(apply=True).applied)) == {"expired", "retired"}
    upkeep = scene.person.maintain(apply=True, stale=True)
    assert ids(upkeep.applied) == ["stale1"]
    assert set(ids(upkeep.findings)) == {"overdue", "pinned"}


def test_a_page_with_a_merge_conflict_is_left_alone(scene):
    conflict = ["<<<<<<< a", "- One", "=======", "- Two", ">>>>>>> b"]
    scene.page("registers/facts.md", "- Staging is frozen", f"  - expires: {day(-1)}", *conflict)
    upkeep = scene.person.maintain(apply=True)
    assert ([finding.kind for finding in upkeep.findings], upkeep.applied) == (["expired"], [])


def test_of_two_copies_the_newer_is_reported_but_never_archived(scene):
    scene.file("older1", "Invoices go to Acme", created=day(-9))
    scene.file("newer2", "Invoices go to Acme.", created=day(-3))
    [finding] = scene.person.maintain(apply=True).findings
    assert (finding.kind, finding.id, finding.other) == (Concern.DUPLICATE, "newer2", "older1")


def test_what_may_disagree_is_a_suggestion_until_one_is_verified(scene):
    scene.file("older1", "The database port is 5432", created=day(-9))
    scene.file("newer2", "The database port is 6543", created=day(-3))
    [finding] = scene.person.maintain().findings
    assert finding.kind is Concern.SIMILAR and "suggestion" in finding.message
    assert finding.remedy.endswith("--replaces older1 --replaces newer2")
    scene.person.verify("older1")
    assert scene.person.maintain().findings == []


def test_there_are_only_a_few_suggestions(scene):
    scene.page("registers/ports.md", *(f"- The worker port is {port}" for port in range(80, 99)))
    assert len(scene.person.maintain().findings) == 5


def test_a_rule_is_not_reported_for_what_becomes_of_its_files(scene):
    scene.file("guard1", "Never write an env file", paths=[".env"], guard=True)
    assert scene.person.maintain().findings == []


def test_two_corrections_of_one_entry_contradict_whatever_their_words(scene):
    scene.file("ours11", "Use tabs", supersedes=["old111"])
    scene.file("theirs", "Four spaces, always", supersedes=["old111"])
    assert list(found(scene).values()) == [Concern.CONTRADICTION]


def test_an_entry_is_reported_when_its_files_are_gone_or_changed_since_it_was_verified(scene):
    scene.world.put("db/schema.sql", "")
    scene.world.commit()
    scene.file("missing", "Use tabs", paths=["web/**"])
    scene.file("changed", "Ask Dana", paths=["db/*.sql"], last_verified=day(-5))
    scene.file("checked", "Keep keys short", paths=["db/*.sql"], last_verified=day())
    assert found(scene) == {"missing": Concern.PATH_MISSING, "changed": Concern.PATH_CHANGED}


def test_over_budget_only_as_many_pins_as_needed_are_named_the_wordiest_first(scene):
    scene.set(working_words=8)
    scene.page("WORKING.md", "- One two three four five six")
    scene.file("short1", "Use tabs", pinned=True)
    scene.file("wordy1", "Invoices always go to Acme", pinned=True)
    [finding] = scene.person.maintain().findings
    assert (finding.kind, finding.remedy) == (Concern.OVER_BUDGET, "recall pin --off wordy1")


def test_a_pin_that_is_used_is_spared(scene):
    scene.set(working_words=5)
    scene.file("short1", "Use tabs", pinned=True)
    scene.file("wordy1", "Invoices always go to Acme", pinned=True)
    assert list(found(scene)) == ["wordy1"]
    for _ in range(9):
        usage.record(scene.project, usage.SHOW, ["wordy1"])
    assert list(found(scene)) == ["short1"]


def test_an_old_log_is_moved_and_its_notes_still_await_review(scene):
    old = scene.log("- [fact] Use tabs ^old111", days_ago=40)
    recent = scene.log("- [fact] Builds are slow ^new222", days_ago=20)
    scene.person.maintain(apply=True)
    assert (old.exists(), recent.exists()) == (False, True)
    assert ids(scene.catalog.pending()) == ["new222", "old111"]


def test_logs_can_be_kept_for_ever(scene):
    scene.set(daily_days=0)
    scene.log("- [fact] Use tabs", days_ago=400)
    assert found(scene) == {}
