"""Fuzzing of the parsers that we wrote, and a check that each takes linear time."""
