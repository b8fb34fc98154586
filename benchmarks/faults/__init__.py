"""The fault campaign: `python -m benchmarks.faults`. docs/reliability.md has the method."""
