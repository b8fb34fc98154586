"""The things that we speak of, as types. No input or output."""
