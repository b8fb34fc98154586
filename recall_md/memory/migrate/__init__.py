"""Other tools' memory: each source reads into the same records, and `apply` stores them."""
