"""The indexes, and finding things with and without them."""
