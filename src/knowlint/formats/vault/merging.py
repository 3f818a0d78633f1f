"""Where a vault's notes are. They merge as all notes do."""

from knowlint.formats.vault.files import LAYERS

PATTERNS = tuple(f"**/{folder}/**/*.md" for folder, layer in LAYERS.items() if layer > 1)
