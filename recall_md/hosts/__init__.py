"""Wiring recall into the programs that call it."""
