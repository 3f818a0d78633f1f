"""The rules that hold in every format. They work from what each kind of file declares."""

from knowlint.engine.rule import rules_in
from knowlint.rules import append_only, damage, drift, fragments, ids, limits, paths, schemas, secrets, syntax

SHARED_RULES = rules_in(syntax, damage, schemas, limits, ids, append_only, paths, fragments, drift, secrets)
