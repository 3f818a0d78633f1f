"""`knowlint hook NAME [ARGUMENT...]`."""

import gc
import sys

from knowlint.errors import KnowlintError
from knowlint.hooks import framework, merge, native
from knowlint.output.console import Console, run_guarded
from knowlint.repo.repository import Repository

_HOOKS = {
    "pre-commit": native.pre_commit,
    "post-merge": native.post_merge,
    "post-rewrite": native.post_rewrite,
    "merge": merge.merge_file,
    "framework-check": framework.check_files,
    "framework-sync": framework.sync_files,
}


def main(arguments: list[str]) -> int:
    # The process is short, and collecting would walk the cached facts again and again for nothing.
    gc.disable()

    def run() -> int:
        if not arguments or arguments[0] not in _HOOKS:
            raise KnowlintError(f"usage: knowlint hook {'|'.join(_HOOKS)}")
        with Repository() as repository:
            return _HOOKS[arguments[0]](repository, Console(sys.stderr), arguments[1:])

    return run_guarded(run)
