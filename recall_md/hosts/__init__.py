"""The programs that call us, and all that one differs in from another."""
