"""How strict a repository is about personal data."""

import os

from knowlint.formats.memory_items.screening import Strictness
from knowlint.model.config import Config


def strictness_of(config: Config) -> Strictness:
    """The configuration's setting, which `PII_STRICT` can only make stricter."""
    strictness = Strictness(config.settings.get("pii", Strictness.FLAG))
    is_forced = os.environ.get("PII_STRICT", "").lower() not in ("", "0", "false", "no")
    return Strictness.STRICT if is_forced and strictness is Strictness.FLAG else strictness
