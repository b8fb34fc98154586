"""What can be done? Every use case once, for every door."""
