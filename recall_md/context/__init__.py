"""What the model is shown: working memory, the briefing, and reminders."""
