"""Memory for Claude Code, in plain markdown.

    from recall_md import Recall

    memory = Recall("~/code/shop")
    note = memory.write("The database port is 5432", gate="fact")
    memory.promote(note.id, pin=True)
    memory.search("which port?")[0].text

What this module exports is stable. The modules below it are internal.
"""

TYPE_CHECKING = False  # as in `typing`, which `import recall_md` should not have to load
if TYPE_CHECKING:
    from recall_md.api.recall import Recall
    from recall_md.errors import NotAllowed, NotFound, RecallError
    from recall_md.model.actor import Actor
    from recall_md.model.entry import Entry, Gate, Status, Tier
    from recall_md.model.hit import Hit
    from recall_md.model.session import Said, Session

__all__ = [
    "Actor",
    "Entry",
    "Gate",
    "Hit",
    "NotAllowed",
    "NotFound",
    "Recall",
    "RecallError",
    "Said",
    "Session",
    "Status",
    "Tier",
    "__version__",
]
__version__ = "0.2.0"

# Every hook imports this package, so each name is loaded only when it is asked for.
_MODULES = {
    "Actor": "model.actor",
    "Entry": "model.entry",
    "Gate": "model.entry",
    "Hit": "model.hit",
    "NotAllowed": "errors",
    "NotFound": "errors",
    "Recall": "api.recall",
    "RecallError": "errors",
    "Said": "model.session",
    "Session": "model.session",
    "Status": "model.entry",
    "Tier": "model.entry",
}

if not TYPE_CHECKING:  # or a type checker would take any misspelt name for an export

    def __getattr__(name):
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return __all__
