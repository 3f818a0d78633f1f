"""Keeps the memory that AI agents store in git valid, small and true.

Only the names in `__all__` are public. Every submodule is private and may change in any release.
"""

from knowlint.version import __version__

# Every hook starts by importing this package, so nothing is loaded until it is asked for, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from knowlint.api.context import context
    from knowlint.api.notes import notes
    from knowlint.api.recall import recall
    from knowlint.errors import KnowlintError, KnowlintWarning, RefusedError
    from knowlint.formats.assistant.service.chat import handle_message
    from knowlint.formats.assistant.service.memory import AssistantMemory
    from knowlint.formats.knowledge_layer.results import Report
    from knowlint.formats.knowledge_layer.service.projects import entity, events
    from knowlint.formats.knowledge_layer.service.recording import correct, prune, record

__all__ = [
    "AssistantMemory",
    "KnowlintError",
    "KnowlintWarning",
    "RefusedError",
    "Report",
    "__version__",
    "context",
    "correct",
    "entity",
    "events",
    "handle_message",
    "notes",
    "prune",
    "recall",
    "record",
]

_HOMES = {
    "errors": ("KnowlintError", "KnowlintWarning", "RefusedError"),
    "formats.assistant.service.memory": ("AssistantMemory",),
    "formats.assistant.service.chat": ("handle_message",),
    "api.context": ("context",),
    "formats.knowledge_layer.results": ("Report",),
    "formats.knowledge_layer.service.projects": ("entity", "events"),
    "formats.knowledge_layer.service.recording": ("correct", "prune", "record"),
    "api.notes": ("notes",),
    "api.recall": ("recall",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"knowlint.{module}"), name)
        raise AttributeError(f"module 'knowlint' has no attribute {name!r}")
