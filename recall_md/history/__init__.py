"""What was said? Capturing conversations, and reading them back."""
