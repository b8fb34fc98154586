"""`recall mcp` in the real Claude Code."""

from tests.support.host import Claude
from tests.support.world import RECALL


def use(tool, **arguments):
    return {"content": [{"tool": f"mcp__recall__{tool}", "input": arguments}]}


def test_claude_code_gets_the_whole_protocol_and_corrects_with_a_verified_quote(shop):
    old = shop.entry("The database port is 5432")
    shop.run("install")
    (shop.root / ".claude" / "rules" / "recall.md").write_text("")  # the server is to bring them
    claude = Claude(shop, "--allowedTools=mcp__recall")
    claude.command("mcp", "add", "recall", "--", *RECALL, "mcp")
    script = [
        use("search", query="database port"),
        use("correct", text="The cache is Valkey", quote="we moved to Valkey"),
        use("correct", text="The database port is 6543", replaces=[old], quote="it is 6543 now"),
        "Corrected.",
    ]
    _, searched, proposed, corrected = claude.talk(["No, it is 6543 now."], script).requests
    assert "Call `context` first" in searched
    assert "What the user says now outranks any memory." in searched
    assert f'"id": "{old}"' in searched
    assert '"applied": false' in proposed
    assert '"applied": true' in corrected
    assert shop.json("show", old)["status"] == "superseded"
