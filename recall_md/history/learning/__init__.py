"""What the person has already said, laid out for a model to draw rules from."""
