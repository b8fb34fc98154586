"""A reply tells of each effect that the person may not expect."""


def test_pinning_a_note_says_that_its_guard_now_holds(world):
    note = world.note("Never force a push", "--command", "git push --force", "--guard")
    assert "\n  Stops a run of `git push --force`" in world.run("pin", note)


def test_clearing_the_last_command_says_that_the_rest_went_with_it(world):
    rule = world.entry("Check first", "--command", "make deploy", "--unless-ran", "make", "--guard")
    assert "no trigger" not in world.run("edit", rule, "--command", "make release")
    assert "no trigger now, and so no guard" in world.run("edit", rule, "--command", "")
    assert "no trigger" not in world.run("edit", rule, "--text", "Check before a release")


def test_a_correction_says_when_it_retired_nothing(world):
    world.entry("The port is 5432")
    assert "Nothing was retired" in world.run("correct", "The port is 7000", "--was", "1111")
    assert "Nothing was retired" not in world.run("correct", "The port is 6543", "--was", "5432")


def test_status_does_not_count_on_hooks_that_were_uninstalled(world):
    world.run("install")
    world.start()
    world.run("uninstall")
    assert "not-installed" in world.problems()
