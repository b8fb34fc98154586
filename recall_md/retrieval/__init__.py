"""What answers this text? One retriever for searches, prompts and related notes."""
