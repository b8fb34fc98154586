"""Curated memory: the gate, promotion, correction and upkeep."""
