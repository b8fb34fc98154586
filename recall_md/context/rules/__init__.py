"""Which rules does a call, or the end of a turn, set off? The hooks and `replay` both ask here."""
