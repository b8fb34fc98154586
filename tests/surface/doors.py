"""Each door, by the name of its record, with the function that looks at it."""

from tests.surface import commands, hooks, http, mcp, replies, skills

DOORS = {
    "commands": commands.observe,
    "replies": replies.observe,
    "hooks": hooks.observe,
    "http": http.observe,
    "mcp": mcp.observe,
    "skills": skills.observe,
}
