"""Running git. The commit path calls it directly: GitPython takes longer to load, and ignores `GIT_INDEX_FILE`."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from typing import IO

from knowlint.errors import KnowlintError
from knowlint.repo.disk import from_git, to_git
from knowlint.tree.view import MAX_FILE_BYTES, OversizedError, UnreadableError

_ENVIRONMENT = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "1"}


class GitError(KnowlintError):
    pass


class Git:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._servers: dict[str, subprocess.Popen[bytes]] = {}
        self._ignored: dict[str, bool] = {}

    def run(self, *arguments: str, stdin: bytes = b"", environment: Mapping[str, str] = {}) -> bytes:
        """The output of a command. A failure raises, so that it can never read as an empty answer."""
        process = self._start(arguments, environment, subprocess.PIPE)
        output, errors = process.communicate(stdin)
        if process.returncode:
            reason = from_git(errors).strip() or f"exit code {process.returncode}"
            raise GitError(f"git {arguments[0]} failed: {reason}")
        return output

    def text(self, *arguments: str) -> str:
        return from_git(self.run(*arguments)).rstrip("\n")

    def fields(self, *arguments: str, environment: Mapping[str, str] = {}) -> list[str]:
        """The output of a command that ends each field with a NUL."""
        return from_git(self.run(*arguments, environment=environment)).split("\0")[:-1]

    def commit_id(self, name: str) -> str | None:
        """None if there is no such commit."""
        try:
            return self.text("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}")
        except GitError:
            return None

    def blob(self, object_id: str) -> bytes:
        requests, answers = self._server("cat-file", "--batch")
        try:
            requests.write(to_git(object_id.replace("\n", " ")) + b"\n")
            requests.flush()
            header = answers.readline().split()
        except OSError:
            header = []
        if header[-1:] != [b"missing"] and (len(header) != 3 or header[1] != b"blob"):
            self._stop("cat-file")
        if len(header) != 3 or header[1] != b"blob":
            raise UnreadableError("git does not have its content")
        if (size := int(header[2])) > MAX_FILE_BYTES:
            self._stop("cat-file")
            raise OversizedError(size)
        data = answers.read(size + 1)
        if len(data) <= size:
            raise GitError(f"git cat-file stopped in the middle of {object_id}")
        return data[:size]

    def is_ignored(self, path: str) -> bool:
        if path not in self._ignored:
            self._ignored[path] = self._ask_ignored(path)
        return self._ignored[path]

    def close(self) -> None:
        for name in list(self._servers):
            self._stop(name)
        self._ignored.clear()

    def _ask_ignored(self, path: str) -> bool:
        requests, answers = self._server("check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
        answer = b""
        with suppress(OSError):
            requests.write(b"./" + to_git(path).replace(b"\0", b"") + b"\0")
            requests.flush()
            while answer.count(b"\0") < 4 and (more := os.read(answers.fileno(), 65536)):
                answer += more
        if answer.count(b"\0") < 4:  # It gives up on a path beyond a symbolic link.
            self._stop("check-ignore")
            return False
        pattern = answer.split(b"\0")[2]
        # A blank line of a CRLF .gitignore matches every path that ends in a slash.
        return bool(pattern.strip()) and not pattern.startswith(b"!")

    def _server(self, *arguments: str) -> tuple[IO[bytes], IO[bytes]]:
        if arguments[0] not in self._servers:
            self._servers[arguments[0]] = self._start(arguments, {}, subprocess.DEVNULL)
        process = self._servers[arguments[0]]
        assert process.stdin
        assert process.stdout
        return process.stdin, process.stdout

    def _stop(self, name: str) -> None:
        with suppress(OSError), self._servers.pop(name) as process:
            process.kill()

    def _start(
        self, arguments: tuple[str, ...], environment: Mapping[str, str], errors: int
    ) -> subprocess.Popen[bytes]:
        # Windows would otherwise run a git.exe that lies in the repository.
        os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
        try:
            return subprocess.Popen(
                ["git", *(os.fsdecode(to_git(argument)) for argument in arguments)],
                cwd=self._folder,
                env={**os.environ, **_ENVIRONMENT, **environment},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from None
