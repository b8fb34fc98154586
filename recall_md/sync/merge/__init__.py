"""Three-way merging that loses nothing and writes no conflict markers. It does no I/O."""
