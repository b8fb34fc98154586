"""Whose daily logs git sees, for `init` and `status` to tell."""

from enum import Enum, auto

from recall_md.store.project import Project


class LogsInGit(Enum):
    NOBODYS = auto()
    TEAMMATES = auto()  # the repository has the setting, but this person has not chosen it here
    OWN = auto()


def logs_in_git(project: Project) -> LogsInGit:
    if not project.folder or not project.checkout or not project.settings.track_daily:
        return LogsInGit.NOBODYS
    return LogsInGit.OWN if project.tracks_logs() else LogsInGit.TEAMMATES
