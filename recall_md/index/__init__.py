"""The FTS5 caches. They know rows, and no rule of ours."""
