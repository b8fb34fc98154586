"""`recall serve` as a script sees it: a real process on a free loopback port."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.days import today
from tests.support.web import serving
from tests.support.world import World


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    """One server with some history, for the tests that change nothing."""
    world = World(tmp_path_factory.mktemp("web"))
    old = world.transcript("aaaa1111", at=time.time() - 20 * 86400, branch="mail")
    old.common["version"] = "2.1.0"
    old.chat("Build the email filter", "The filter is done.").tool("Edit", file_path="src/mail.py")
    new = world.transcript("aaaa2222").chat("Speed up the checkout page", "It is cached now.")
    new.tool("Bash", "ok", command="make bench")
    world.run("import")
    world.put(world.store / "memory/registers/facts/a.md", "The checkout takes cards only.\n")
    blog = world.at("blog")
    blog.git("init", "-q")
    blog.transcript("bbbb1111").chat("Write about the email filter", "Drafted.")
    blog.run("import")
    with serving(world) as server:
        server.world = world
        yield server


def ids(found):
    return [item["id"] for item in found]


def test_sessions_have_kuatos_shape(api):
    reply = api.call("/sessions?search=email+filter").json
    assert (reply["success"], reply["count"]) == (True, 1)
    expected = {"id": "aaaa1111", "git_branch": "mail", "message_count": 2, "input_tokens": 20}
    expected |= {"output_tokens": 4, "tools_used": ["Edit"], "files_touched": ["src/mail.py"]}
    expected |= {"user_messages": ["Build the email filter"], "models_used": ["model-a"]}
    [session] = reply["data"]
    assert expected.items() <= session.items()
    assert all(session[k] for k in ("started_at", "ended_at", "summary", "transcript_path"))
    assert session["relevance"] > 0
    assert session["category"] is None
    assert api.call("/health").json["status"] == "ok"


def test_a_session_and_the_totals_have_the_rest_of_kuatos_fields(api):
    session = api.call("/sessions/aaaa1111").json["data"]
    assert (session["category"], session["version"]) == (None, "2.1.0")
    assert session["cwd"].endswith("shop")
    spent = {"input": 20, "output": 4, "cacheCreation": 0, "cacheRead": 0}
    assert session["model_tokens"] == {"model-a": spent}
    assert api.call("/sessions/stats").json["data"]["by_category"] == []


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({}, ["aaaa2222", "aaaa1111"]),
        ({"days": 7}, ["aaaa2222"]),
        ({"since": "3 days ago"}, ["aaaa2222"]),
        ({"until": "3 days ago"}, ["aaaa1111"]),
        ({"tools": "Edit,Write"}, ["aaaa1111"]),
        ({"file_pattern": "mail"}, ["aaaa1111"]),
        ({"limit": 1}, ["aaaa2222"]),
        ({"search": "drafted"}, []),
        ({"search": "drafted", "global": "true"}, ["bbbb1111"]),
        ({"search": '"(\0* NEAR'}, []),
    ],
)
def test_sessions_are_filtered(api, parameters, expected):
    assert ids(api.data("/sessions", **parameters)) == expected


def test_a_session_has_its_messages_when_asked(api):
    assert "messages" not in api.data("/sessions/aaaa2")
    messages = api.data("/sessions/aaaa2", with_transcript="true")["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "tool"]


def test_stats_cover_a_week_unless_told_otherwise(api):
    week, month = api.data("/sessions/stats"), api.data("/sessions/stats", days=30)
    assert (week["days"], week["session_count"], week["total_input_tokens"]) == (7, 1, 20)
    assert (month["days"], month["session_count"], month["total_messages"]) == (30, 2, 4)
    assert [(row["model"], row["output_tokens"]) for row in month["by_model"]] == [("model-a", 8)]


def test_search_answers_as_the_command_does(api):
    assert ids(api.data("/search", q="checkout")) == ids(api.world.hits("checkout"))
    [hit] = api.data("/search", q="check.ut", regex="true", tier="register")
    assert api.data(f"/show/{hit['id']}")["text"] == "The checkout takes cards only."
    assert not api.data("/search", q="checkout", session="aaaa1")


def test_the_routes_describe_themselves(api):
    assert {"/sessions", "/search", "/promote"} <= api.call("/openapi.json").json["paths"].keys()


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/sessions?days=soon", 400, "days: "),
        ("/sessions?days=-1", 400, "days: "),
        (f"/sessions/stats?days={10**30}", 400, "days: "),
        ("/sessions?limit=0", 400, "limit: "),
        ("/sessions?since=whenever", 400, "'whenever' is not a date"),
        ("/sessions?since=2026-03-02&until=2026-03-01", 400, "is before"),
        pytest.param("/sessions?search=" + "a" * 5000, 400, "4 KB", id="long"),
        ("/sessions/aaaa", 400, "ambiguous"),
        ("/sessions/aaaa1?with_transcript=perhaps", 400, "with_transcript: "),
        ("/sessions/nope", 404, "'nope'"),
        ("/sessions/%00%ff", 404, "No session"),
        ("/search", 400, "q: "),
        ("/search?q=+", 400, "empty"),
        ("/search?q=x&tier=attic", 400, "'attic'"),
        ("/search?q=(&regex=true", 400, "not a valid regex"),
        ("/show/nope", 404, "'nope'"),
        ("/static/..%2Fapp.py", 404, "Not Found"),
        ("/promote", 405, "Method Not Allowed"),
    ],
)
def test_a_bad_parameter_gets_its_cause(api, path, status, cause):
    reply = api.call(path)
    assert (reply.status, reply.json["success"]) == (status, False)
    assert cause in reply.json["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost:1"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_another_page_can_neither_read_nor_write(api, headers):
    replies = [api.call(path, headers=headers) for path in ("/", "/sessions")]
    replies += [api.post("/promote", headers, ids=["x"])]
    replies += [api.call("/promote", "OPTIONS", headers=headers)]
    assert [reply.status for reply in replies] == [403] * 4
    assert not [name for r in replies for name in r.headers if name.startswith("access-control")]


def test_a_link_may_open_the_page_but_nothing_may_frame_it(api):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    reply = api.call("/", headers=headers | {"Host": f"localhost:{api.port}"})
    assert reply.status == 200
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]


def test_a_change_needs_this_runs_token_and_a_sound_body(shop, server, api):
    id = shop.note("Invoices are numbered per country.")
    before = shop.files()
    for token in ("", "é", api.token()):
        assert server.post("/promote", {"X-Recall-Token": token}, ids=[id]).status == 403
    assert "privat: " in server.post("/promote", ids=[id], privat=True).json["error"]
    assert "cannot name a register" in server.post("/promote", ids=[id], to="../x").json["error"]
    assert "not a date" in server.post("/dismiss", ids=[id], **{"for": "ages"}).json["error"]
    assert server.post("/promote", ids=[id, "nope"]).status == 404
    assert server.post("/promote", ids=["\ud800"]).status == 400
    headers = {"X-Recall-Token": server.token(), "Content-Type": "application/json"}
    assert server.call("/promote", "POST", "{", headers).status == 400
    assert shop.files() == before


def test_changes_made_at_once_all_land(shop, server):
    notes = [f"- 09:0{n} [fact] Warehouse {n} ships on day {n} ^note000{n}\n" for n in range(6)]
    shop.put(f"memory/daily/{today()}.md", "".join(notes))
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda n: server.post("/promote", ids=[f"note000{n}"]), range(6))
    assert [reply.status for reply in replies] == [200] * 6
    assert len(list(shop.memory.glob("registers/*/*.md"))) == len(server.data("/registers")) == 6


def test_hand_edits_are_seen_by_the_next_request(shop, server):
    shop.transcript().chat("Rename the basket module", "Done.")
    shop.run("import")
    [session] = server.data("/sessions")
    [path] = shop.store.glob("projects/*/history/**/*.md")
    path.write_text(path.read_text("utf-8").replace("basket", "wallet"), "utf-8")
    assert server.data(f"/sessions/{session['id']}")["user_messages"] == [
        "Rename the wallet module"
    ]
    shop.put("memory/WORKING.md", "- Ship the spring catalogue before anything else\n")
    assert [entry["fits"] for entry in server.data("/context")["entries"]] == [True]
    shop.put("memory/recall.yaml", "format: 1\nworking_words: 3\n")
    assert [entry["fits"] for entry in server.data("/context")["entries"]] == [False]


def test_a_limit_is_twenty_by_default_and_a_hundred_at_most(shop):
    for number in range(101):
        shop.transcript(f"s{number}").chat(f"Fix ticket {number}", "Fixed.")
    shop.run("import")
    with serving(shop.at("elsewhere"), "--global") as server:
        assert len(server.data("/sessions")) == 20
        assert len(server.data("/sessions", limit=500)) == 100


def test_a_busy_port_is_explained(world, api):
    assert f"Port {api.port} is in use" in world.refused("serve", "--port", api.port)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_serving_writes_nothing_into_a_repository_and_stops_on_an_interrupt(world):
    with serving(world) as server:
        for path in ("/project", "/registers", "/review", "/context", "/sessions"):
            server.data(path)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
    assert not world.files(world.root)


def test_a_missing_extra_gets_its_install_command(world):
    script = "import sys; sys.modules['fastapi'] = None; import recall_md.__main__ as m; m.main()"
    done = world.call(sys.executable, "-c", script, "serve", "--port", "0")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "[web]" in done.stderr
