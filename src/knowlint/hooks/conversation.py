"""What an agent has been told in one conversation, so that it is told only once."""

import os
import time
import zlib
from contextlib import suppress

from knowlint.hooks.edits import Payload, text_in
from knowlint.places import user_state_folder

_SECONDS_KEPT = 7 * 24 * 3600


class Conversation:
    """A set of texts, kept as checksums in a file. Without a session's id, it remembers nothing."""

    def __init__(self, state_folder: str, session: str, agent: str) -> None:
        """A subagent shares its session's id, but not what that has been told."""
        self._folder, self._agent = os.path.join(state_folder, "conversations"), agent
        self._path = os.path.join(self._folder, _digest(session)) if session else ""
        self._told = set[str]()
        with suppress(OSError), open(self._path, encoding="ascii", errors="replace") as file:
            self._told = set(file.read().split())

    def __contains__(self, text: object) -> bool:
        return _digest(f"{self._agent}\0{text}") in self._told

    def add(self, *texts: str) -> None:
        digests = [_digest(f"{self._agent}\0{text}") for text in texts]
        if self._path:
            with suppress(OSError):
                if not self._told:
                    self._remove_old()
                with open(self._path, "a", encoding="ascii") as file:
                    file.write("".join(f"{digest}\n" for digest in digests))
        self._told.update(digests)

    def forget(self) -> None:
        with suppress(OSError):
            os.remove(self._path)

    def _remove_old(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        with os.scandir(self._folder) as entries:
            for entry in entries:
                if entry.stat().st_mtime < time.time() - _SECONDS_KEPT:
                    os.remove(entry.path)


def conversation_of(payload: Payload, state_folder: str) -> Conversation:
    return Conversation(
        state_folder or user_state_folder(), text_in(payload, "session_id"), text_in(payload, "agent_id")
    )


def _digest(text: str) -> str:
    data = text.encode(errors="surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
