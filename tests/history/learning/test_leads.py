"""Commands that keep failing."""


def session(scene, name, *runs):
    """Each run is a command, with its error if it failed."""
    talk = scene.world.transcript(name).user(f"Do the work of {name}")
    for command, *error in runs:
        talk.tool("Bash", "".join(error), failed=bool(error), command=command)
    scene.person.import_transcripts(talk.path)


def leads(scene):
    return [(lead.command, lead.sessions, lead.next) for lead in scene.person.learn().failures]


def test_a_command_that_failed_in_several_sessions_comes_with_what_was_run_next(scene):
    missing = "Exit code 127\npython: command not found"
    session(scene, "a", ["python app.py", missing], ["which python3"], ["python3 app.py"])
    session(scene, "b", ["cd web && python app.py 2>&1 | tail", missing], ["python3 app.py"])
    session(scene, "c", ["python app.py", missing], ["make"])
    assert leads(scene) == [("python app.py", 3, "python3 app.py")]
    printed = scene.world.run("learn")
    assert "leads only" in printed and "error: python: command not found" in printed


def test_one_session_or_a_search_that_finds_nothing_is_no_lead(scene):
    session(scene, "a", ["make", "No rule"], ["make", "No rule"], ["grep -r x .", "Exit code 1"])
    session(scene, "b", ["grep -r x .", "Exit code 1"])
    assert leads(scene) == []


def test_commits_are_one_failure_whatever_their_message_and_a_rerun_is_no_next_step(scene):
    session(scene, "a", ["git commit -m 'One'", "hook failed"], ["git commit -m 'One'"])
    session(scene, "b", ['git commit -m "Two"', "hook failed"])
    [(command, sessions, following)] = leads(scene)
    assert (command.startswith("git commit"), sessions, following) == (True, 2, "")


def test_a_lead_is_given_once(scene):
    for name in "ab":
        session(scene, name, ["make docs", "No sphinx"])
    assert scene.person.learn(done=scene.person.learn().mark).failures == []
