"""What a chat assistant knows about its user: facts, rules and message logs."""

from knowlint.engine.kind import Format
from knowlint.engine.rule import rules_in
from knowlint.formats.assistant import files, rules

FORMAT = Format("assistant memory", files.KINDS, files.claim, rules_in(rules), homes=("assistant_memory",))
