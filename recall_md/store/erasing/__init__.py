"""Taking a text out of a memory file and its name, and leaving all that is ours. It does no I/O."""
