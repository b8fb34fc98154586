"""Results as JSON, which the command line, HTTP and MCP share. No key is ever removed."""

from recall_md.typed import Any

Json = dict[str, Any]
