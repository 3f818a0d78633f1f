"""The one writer. It applies edits to the work tree under a lock, all of them or none.

New content is first written in full beside each file, with a journal that lists it. Renaming the journal from
`prepared` to `committed` is the moment at which the change happens. Whoever takes the lock next finishes a committed
journal and clears away a prepared one, so a kill or a full disk leaves the old state or the new.
"""

import json
import os
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from knowlint.errors import KnowlintError, RefusedError
from knowlint.repo.disk import Disk
from knowlint.tree.paths import folder_of, join, leaves_root
from knowlint.tree.view import FileEdit, blob_id

LOCK_SECONDS = 120

# A file lock belongs to the whole process, so it does not keep its threads apart.
_THREADS = threading.RLock()

_Step = tuple[str, str | None, bool]
"""A path, the id of the content that it must still have, and whether it gets new content rather than being removed."""


class UnwritableError(KnowlintError):
    pass


class Writer:
    def __init__(self, root: str, state_folder: str, lock_folder: str = "") -> None:
        self._root, self._state, self._lock = root, state_folder, os.path.join(lock_folder or state_folder, "lock")
        self._prepared = os.path.join(state_folder, "journal.prepared")
        self._committed = os.path.join(state_folder, "journal.committed")
        self._is_locked = False

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this from reading the files to writing them, and no other writer can come between."""
        if self._is_locked:
            yield
            return
        from fasteners import InterProcessLock

        lock = InterProcessLock(self._lock)
        with _THREADS:
            try:
                is_acquired = lock.acquire(timeout=LOCK_SECONDS, max_delay=0.02)
            except OSError as error:
                raise UnwritableError(f"cannot write {self._lock}: {error.strerror}; nothing was changed") from None
            if not is_acquired:
                raise KnowlintError(f"another knowlint has been writing for over {LOCK_SECONDS} seconds; try again")
            try:
                self._is_locked = True
                self._recover()
                yield
            finally:
                self._is_locked = False
                lock.release()

    def finish_interrupted(self) -> None:
        """Readers call this, so that they never see half of a change."""
        if os.path.exists(self._committed) or os.path.exists(self._prepared):
            with suppress(OSError, UnwritableError), self.locked():
                pass

    def apply(self, edits: Collection[FileEdit]) -> None:
        if not edits:
            return
        with self.locked():
            for edit in edits:
                if (current := self.read(edit.path)) != edit.before:
                    raise _unexpected(edit.path, current)
            self._prepare(edits)
            os.replace(self._prepared, self._committed)
            self._recover()

    def read(self, path: str) -> bytes | None:
        """What is on disk, or None if nothing is. Refuses a path that is not a plain file of the work tree."""
        try:
            with open(self._target(path), "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def _target(self, path: str) -> str:
        disk = Disk(self._root)
        is_inside = join("", path) == path and not leaves_root(path) and ".git" not in path.lower().split("/")
        if not is_inside or (os.name == "nt" and ("\\" in path or ":" in path)):
            raise RefusedError(f"{path} is outside the work tree; nothing was written")
        if not disk.is_plain_folder(folder_of(path)) or os.path.islink(disk.path(path)):
            raise RefusedError(f"{path} is behind a symbolic link; nothing was written")
        return disk.path(path)

    def _prepare(self, edits: Collection[FileEdit]) -> None:
        steps: list[_Step] = [(edit.path, _id(edit.before), edit.after is not None) for edit in edits]
        path = ""
        try:
            os.makedirs(self._state, exist_ok=True)
            _write(self._prepared, json.dumps(steps).encode())
            for path, _, after, moved_from in edits:
                if after is not None:
                    target = self._target(path)
                    os.makedirs(os.path.dirname(target), exist_ok=True)
                    _write(_pending(target), after)
                    with suppress(FileNotFoundError):
                        os.chmod(_pending(target), os.stat(self._target(moved_from or path)).st_mode)
        except OSError as error:
            self._recover()
            raise KnowlintError(
                f"cannot write {path or 'the journal'}: {error.strerror}; nothing was changed"
            ) from None

    def _recover(self) -> None:
        for journal in (self._committed, self._prepared):
            if os.path.exists(journal):
                for path, before, has_content in _steps(journal):
                    if journal == self._committed:
                        self._finish(path, before, has_content)
                    else:
                        _remove(_pending(self._target(path)))
                os.remove(journal)

    def _finish(self, path: str, before: str | None, has_content: bool) -> None:
        target = self._target(path)
        if has_content and not os.path.exists(_pending(target)):
            return
        if _id(self.read(path)) != before:
            # Someone edited the file after a kill. Neither their version nor ours may be lost.
            if has_content:
                os.replace(_pending(target), f"{target}.knowlint-unapplied")
        elif has_content:
            os.replace(_pending(target), target)
        else:
            _remove(target)


def _unexpected(path: str, current: bytes | None) -> RefusedError:
    if current is not None:
        return RefusedError(f"{path} changed while knowlint was working; nothing was written")
    return RefusedError(
        f"{path} is not on disk; nothing was written. In a sparse checkout: git sparse-checkout add {folder_of(path)}"
    )


def _id(data: bytes | None) -> str | None:
    return None if data is None else blob_id(data)


def _pending(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{blob_id(os.fsencode(name))[:12]}.knowlint-new")


def _steps(journal: str) -> list[_Step]:
    with open(journal, "rb") as file, suppress(ValueError):
        return [(path, before, has_content) for path, before, has_content in json.load(file)]
    return []  # Cut off while it was being written, and so before any other file was.


def _write(path: str, data: bytes) -> None:
    _remove(path)
    with open(path, "xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _remove(path: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        os.remove(path)
