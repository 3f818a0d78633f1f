"""Markdown notes in four layers, which move inward as they prove useful."""

from knowlint.engine.kind import Format
from knowlint.engine.rule import rules_in
from knowlint.formats.vault import files, rules

FORMAT = Format("vault", files.KINDS, files.claim, rules_in(rules), homes=tuple(files.LAYERS))
