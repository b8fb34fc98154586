"""`recall sync`: git carries memory between one person's machines, and we do the merging."""
