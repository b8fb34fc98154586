"""A quick, seeded slice of `python -m benchmarks.fuzz`."""

import sys
from itertools import islice

import pytest

from benchmarks.fuzz import records, texts
from benchmarks.fuzz.campaign import TARGETS, Campaign
from recall_md.hosts.codex.outcomes import may_have_failed
from recall_md.store import hooklog, listwriter

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the CPU limit needs signals")


def run(name, world, mutations):
    campaign = Campaign(name, world)
    for data in islice(campaign.inputs(seed=1), len(campaign.seeds) + mutations):
        campaign.execute(data)
    assert campaign.seeds and campaign.executions > mutations
    return campaign.report()


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_keeps_every_property(name, world):
    assert run(name, world, 300 if name in ("hook", "edit", "publish") else 1000) == []


def test_a_patch_that_does_nothing_is_found(world, monkeypatch):
    monkeypatch.setattr(listwriter, "patch", lambda text, *_: text)
    [finding] = run("list", world, 10)
    assert "a patch does more, or less" in finding


def test_a_bug_that_a_hook_swallows_is_found(monkeypatch):
    monkeypatch.setattr("recall_md.api.session.ends.turn", lambda call: 1 / 0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        records.hook(b'{"hook_event_name": "Stop"}')


@pytest.mark.parametrize(
    ("target", "data"),
    [
        (texts.page, b"<!-- a --> b"),
        (texts.page, b"- **Decision**: a\n- **Why**: b"),
        (texts.page, b"Ops\n- To deploy:\n- Build\n\n"),
        (texts.entry, "a\xa0b".encode()),
        (records.claude, rb'{"type": "assistant", "gitBranch": "\udcc5"}'),
        (records.codex, b'{"type": "session_meta"}'),
        (records.hook, rb'{"hook_event_name": "SessionStart", "cwd": "\ud800\u0000"}'),
    ],
)
def test_earlier_findings_stay_mended(target, data):
    target(data)


def test_half_a_character_in_the_id_of_a_call_names_no_call(world):
    assert may_have_failed(str(world.put("rollout.jsonl", "{}\n")), "\ud800")


def test_a_payload_that_is_not_json_is_named(world):
    world.run("hook", stdin="{")
    [failure] = hooklog.failures()
    assert "not a JSON object" in failure.reason


def test_half_a_character_in_a_command_does_not_skip_the_question(shop):
    assert shop.bash("recall forget abcd > a\ud800")["permissionDecision"] == "ask"
