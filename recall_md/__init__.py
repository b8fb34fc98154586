"""Memory for Claude Code, in plain markdown.

The stable interface is the `recall` command and its `--json` output. Modules below this one
are internal.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
