"""The files that coding agents already keep: instructions, skills, memories and rules."""

from knowlint.engine.kind import Format
from knowlint.engine.rule import rules_in
from knowlint.formats.agent_files import files, instruction_rules, memory_rules, skill_rules

FORMAT = Format(
    "agent files", files.KINDS, files.claim, rules_in(instruction_rules, skill_rules, memory_rules), homes=files.HOMES
)
