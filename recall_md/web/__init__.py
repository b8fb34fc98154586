"""The HTTP door: a page for people, and an API for scripts. Needs the `web` extra."""
