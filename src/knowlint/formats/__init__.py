"""The five formats. This is the one place in which a format is registered."""

from knowlint.engine.kind import Catalog
from knowlint.formats import agent_files, assistant, knowledge_layer, memory_items, vault
from knowlint.rules import SHARED_RULES

_FORMATS = (knowledge_layer.FORMAT, memory_items.FORMAT, vault.FORMAT, assistant.FORMAT, agent_files.FORMAT)
_RULES = (*SHARED_RULES, *(rule for format_ in _FORMATS for rule in format_.rules))

CATALOG = Catalog(_FORMATS, {rule.name: rule for rule in _RULES})
