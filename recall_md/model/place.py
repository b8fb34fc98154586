"""Where an entry is. Finding a project's files needs these, and no more of what an entry is."""

from enum import StrEnum


class Form(StrEnum):
    FILE = "file"
    ITEM = "item"  # on a page that is kept by hand
    NOTE = "note"  # in a daily log


class Tier(StrEnum):
    WORKING = "working"
    REGISTER = "register"
    DAILY = "daily"
    ARCHIVE = "archive"
    HISTORY = "history"
    INSTRUCTIONS = "instructions"  # the hosts' own files, such as CLAUDE.md


class Scope(StrEnum):
    PROJECT = "project"
    USER = "user"
