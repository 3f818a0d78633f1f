"""Facts, events, tasks, decisions and anchors, with a hash-chained ledger and sealed evidence."""

from knowlint.engine.kind import Format
from knowlint.engine.rule import rules_in
from knowlint.formats.memory_items import evidence_rules, files, hash_rules, item_rules

FORMAT = Format(
    "memory items", files.KINDS, files.claim, rules_in(item_rules, hash_rules, evidence_rules), homes=(".memory",)
)
