"""Words, dates, shell lines and secrets. No input or output."""
