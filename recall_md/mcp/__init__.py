"""The door for MCP clients. It needs the `mcp` extra."""
