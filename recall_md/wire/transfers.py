"""What has come in, gone out or been erased."""

from __future__ import annotations

from recall_md.typed import TYPE_CHECKING
from recall_md.wire import Json

if TYPE_CHECKING:
    from recall_md.history.purge import Plan
    from recall_md.importers import transcripts
    from recall_md.importers.record import Record
    from recall_md.importers.sources import Import
    from recall_md.sync import run


def imported(found: Import) -> Json:
    plan, reading = found.plan, found.reading
    return {
        "source": reading.source,
        "path": str(reading.folder),
        "applied": found.applied,
        "takeover": found.takes_over,
        "backup": str(found.backup) if found.backup else None,
        "entries": [_record(record) for record in plan.entries],
        "notes": [_record(record) for record in plan.notes],
        "known": plan.known,
        "overtaken": [record.id for record in plan.overtaken],
        "redacted": [{"file": name, "kinds": kinds} for name, kinds in reading.redacted.items()],
        "skipped": [{"file": name, "reason": why} for name, why in reading.skipped.items()],
        "advice": list(found.advice),
    }


def transcripts_read(report: transcripts.Report) -> Json:
    return {
        "transcripts": report.transcripts,
        "sessions": report.sessions,
        "messages": report.messages,
        "reread": report.reread,
        "problems": report.problems,
    }


def purged(plans: list[Plan], *, done: bool) -> Json:
    projects = []
    for plan in plans:
        sessions = [session.id for session in plan.sessions]
        projects.append({"project": plan.project.name, "sessions": sessions, "files": plan.paths})
    return {"purged": done, "projects": projects}


def synced(report: run.Report) -> Json:
    return {
        "remote": report.remote,
        "history": report.history,
        "sent": sorted(report.sent),
        "received": sorted(map(str, report.received)),
        "conflicts": sorted(map(str, report.conflicts)),
        "waiting": report.waiting,
        "separate": report.separate,
        "forks": [fork._asdict() for fork in report.forks],
        "problems": report.problems,
    }


def _record(record: Record) -> Json:
    return {
        "id": record.id,
        "text": record.full,
        "file": record.origin,
        "status": record.status.value,
        "register": record.register,
        "shared": record.shared,
        "pinned": record.is_pinned,
    }
