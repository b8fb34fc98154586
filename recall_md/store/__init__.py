"""Where things are kept, their formats, and the one safe way to write them."""
