"""Asking git which paths it ignores."""

import os
import subprocess
from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from weakref import WeakKeyDictionary, finalize, proxy

from knowlint.git.disk import Disk, to_git
from knowlint.git.process import Git, GitError
from knowlint.tree.paths import ancestors, join, leaves_root

_CHECK = "check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching"
_FIND_EXCLUDE = "rev-parse", "--git-path", "info/exclude"
_QUESTIONS_WORTH_A_PROCESS = 50

_known: "WeakKeyDictionary[Git, Ignores]" = WeakKeyDictionary()


def ignores_of(git: Git) -> "Ignores":
    """Return the ignore rules of a work tree, with the answers that git has given so far."""
    if git not in _known:
        _known[git] = Ignores(proxy(git), git.folder)
    return _known[git]


def rules_outside_tree(git: Git) -> list[object]:
    """Read all that decides what git ignores besides the `.gitignore` files: its settings and two files of rules."""
    settings: dict[str, str] = {}
    git.begin(*_FIND_EXCLUDE)
    with suppress(GitError):  # None of them is set.
        rows = git.fields("config", "-z", "--type=path", "--get-regexp", r"^core\.(excludesfile|ignorecase)$")
        settings = dict(row.partition("\n")[::2] for row in rows)
    home = os.environ.get("HOME") or os.path.expanduser("~")
    default = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config"), "git", "ignore")
    found: list[object] = [settings]
    for name in (settings.get("core.excludesfile", default), git.text(*_FIND_EXCLUDE)):
        with suppress(OSError), open(os.path.join(git.folder, name), "rb") as file:
            found.append((name, file.read()))
    return found


class Ignores:
    """Says which paths git ignores, and remembers the answers."""

    def __init__(self, git: Git, root: str, command: tuple[str, ...] = _CHECK) -> None:
        self._git, self._disk, self._command = git, Disk(root), command
        self.answers: dict[str, bool] = {}

    @staticmethod
    def with_rules(git: Git, files: Mapping[str, bytes]) -> "Ignores":
        """Ask about other `.gitignore` files than the work tree's, through a temporary folder that has only those."""
        from tempfile import TemporaryDirectory

        folder = TemporaryDirectory(prefix="knowlint-", ignore_cleanup_errors=True)
        ignores = Ignores(git, folder.name, (f"--work-tree={folder.name}", *_CHECK))
        finalize(ignores, folder.cleanup)
        for path, data in files.items():
            if not leaves_root(join("", path)):
                os.makedirs(os.path.dirname(target := ignores._disk.path(path)), exist_ok=True)
                with open(target, "wb") as file:
                    file.write(data)
        return ignores

    def among(self, paths: Collection[str], maybe_left_out: Container[str] = ()) -> set[str]:
        """`maybe_left_out` are tracked files that a sparse checkout may not have on disk."""
        known = self.answers
        # In order, git reads each folder's rules only once.
        if len(new := sorted(path for path in paths if path not in known)) > _QUESTIONS_WORTH_A_PROCESS:
            process = self._git.start(self._command, {"GIT_FLUSH": "0"}, subprocess.DEVNULL)
            patterns = process.communicate(b"".join(map(_request, new)))[0].split(b"\0")[2::4]
            known.update(zip(new, map(_does_ignore, patterns), strict=False))
        known.update({path: self._ask(path) for path in new if path not in known})
        return {path for path in paths if known[path] or (maybe_left_out and self._by_index(path, maybe_left_out))}

    def _ask(self, path: str) -> bool:
        requests, answers = self._git.server(*self._command)
        answer = b""
        with suppress(OSError):
            requests.write(_request(path))
            requests.flush()
            while answer.count(b"\0") < 4 and (more := os.read(answers.fileno(), 65536)):
                answer += more
        if answer.count(b"\0") < 4:  # It gives up on a path beyond a symbolic link.
            self._git.stop(self._command[0])
            return False
        return _does_ignore(answer.split(b"\0")[2])

    def _by_index(self, path: str, maybe_left_out: Container[str]) -> bool:
        """Git reads a `.gitignore` that is not on disk from the index, which the quicker questions do without."""
        rules = (file for folder in ancestors(path) if (file := f"{folder}/.gitignore") in maybe_left_out)
        if all(os.path.lexists(self._disk.path(file)) for file in rules):
            return False
        with suppress(GitError):
            return bool(self._git.run("check-ignore", "--stdin", "-z", stdin=_request(path)))
        return False


def _request(path: str) -> bytes:
    return b"./" + to_git(path).replace(b"\0", b"") + b"\0"


def _does_ignore(pattern: bytes) -> bool:
    # A blank line of a CRLF .gitignore matches every path that ends in a slash.
    return bool(pattern.strip()) and not pattern.startswith(b"!")
