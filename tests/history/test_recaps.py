"""What a briefing says of an earlier session follows its file."""


def test_a_session_that_went_on_or_was_edited_is_told_as_it_now_is(scene):
    scene.talk("Build the email filter", "It is built.")
    assert "email filter" in scene.start()
    path = scene.project.history_of("past")
    path.write_text(path.read_text("utf-8").replace("email", "invoice"), "utf-8")
    assert "invoice filter" in scene.start() and "email" not in scene.start()
