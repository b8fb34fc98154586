"""All that other programs and people's scripts rely on, which may grow and may never shrink.

Each door has a module that uses the real product from outside and reports what it sees, and a file
in `recorded/` with what earlier releases showed. Nothing here imports from `recall_md`.

After adding to the surface, run `python -m tests.surface.record`. It only appends. A recorded line
is never edited or removed: if one fails, it is the product that must be mended.
"""
