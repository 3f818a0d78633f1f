"""Reading and changing the files of one assistant."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from knowlint import clock
from knowlint.api.transaction import Folder, Transaction, transaction
from knowlint.engine.check import check
from knowlint.engine.fixes import Fixed
from knowlint.engine.fixes import fix as apply_fixes
from knowlint.engine.workspace import Workspace
from knowlint.errors import KnowlintError, RefusedError
from knowlint.formats.assistant import log, overview, prompts
from knowlint.formats.assistant.files import CONTEXTUAL_RULES, EXPLICIT_RULES, FACTS, FILE_NAMES
from knowlint.formats.assistant.home import AssistantFolder, choose_folder
from knowlint.formats.assistant.notes import delete, store
from knowlint.formats.assistant.results import (
    Changed,
    Contents,
    Due,
    Note,
    NoteKind,
    Rule,
    RuleChange,
    Rules,
    Status,
    Validation,
)
from knowlint.formats.assistant.rule_file import read_rules, rule_added, rule_deleted, rule_edited, write_rules
from knowlint.formats.assistant.service.settings import moment_and_zone
from knowlint.git.disk import Disk, from_os
from knowlint.llm.answer import read_answer
from knowlint.llm.client import ask, missing_requirement
from knowlint.llm.settings import load_settings
from knowlint.model.document import Kind
from knowlint.model.problem import Finding
from knowlint.model.rule import Trait
from knowlint.model.schema import Schema, load_bundled
from knowlint.notices import notify
from knowlint.results import ReportedFinding
from knowlint.text.values import get_text
from knowlint.tree.paths import join, leaves_root
from knowlint.tree.view import FileEdit


@dataclass(frozen=True)
class AssistantMemory:
    """One assistant's folder. Each call reads the files afresh, so an instance may be kept and shared."""

    root: Folder = "."
    """A folder of the repository."""
    folder: str | None = None
    """The assistant's folder, from `root`. It is found if there is just one, and created when first written to."""
    dry_run: bool = False

    def status(self) -> Status:
        missing = missing_requirement(load_settings())
        with self._reading(AssistantFolder.paths) as home:
            return overview.status(home, str(missing) if missing else None)

    def show(self) -> Contents:
        with self._reading(_files(FACTS, CONTEXTUAL_RULES, EXPLICIT_RULES)) as home:
            return overview.contents(home)

    def list_rules(self) -> Rules:
        with self._reading(_files(EXPLICIT_RULES)) as home:
            return Rules(read_rules(home))

    def due(self, at: datetime | None = None, timezone: str | None = None) -> Due:
        """Say which rules fire in the minute of `at`, by default now, and when each fires next."""
        with self._reading(_files(EXPLICIT_RULES)) as home:
            return overview.due(home, *moment_and_zone(at, timezone))

    def add_fact(self, text: str, section: str = "", *, replace: bool = False) -> Changed:
        """Add a fact. With `replace`, it takes the place of the one that has the same `key:`."""
        return self._store([Note("fact", text, section)], replace=replace)

    def add_contextual_rule(self, text: str, section: str = "", *, replace: bool = False) -> Changed:
        return self._store([Note("rule", text, section)], replace=replace)

    def delete_fact(self, text: str, section: str = "") -> Changed:
        """Delete the one fact whose whole text, key or value is `text`."""
        return self._delete("fact", text, section)

    def delete_contextual_rule(self, text: str, section: str = "") -> Changed:
        return self._delete("rule", text, section)

    def add_rule(self, rule: Mapping[str, Any]) -> Changed:
        return self._change_rules(lambda rules: [rule_added(rules, rule)], "write")

    def edit_rule(self, fields: Mapping[str, Any]) -> Changed:
        """Replace some fields of the rule that `fields` names by its id."""
        return self._change_rules(lambda rules: [rule_edited(rules, fields)], "write")

    def delete_rule(self, rule_id: str) -> Changed:
        return self._change_rules(lambda rules: [rule_deleted(rules, rule_id)], "write")

    def change_rules(self, decide: Callable[[list[Rule]], list[RuleChange]]) -> Changed:
        """Apply what `decide` makes of the rules, with no other writer in between."""
        return self._change_rules(decide, "read", "write")

    def validate(self, *, fix: bool = False) -> Validation:
        """Check the folder's files. With `fix`, apply the safe fixes and report what remains."""
        with self._open(writes=fix) as (current, home):
            paths = home.paths()
            _require(current, "read", home, paths)

            def find(workspace: Workspace) -> list[Finding]:
                everywhere = workspace.setup.catalog.rules_with(Trait.GLOBAL)
                return [each for each in check(workspace, paths) if each.path in paths or each.rule in everywhere]

            fixed = apply_fixes(home.workspace, find) if fix else Fixed([], 0, find(home.workspace), home.workspace)
            _write(current, home, fixed.edits)
        return Validation([ReportedFinding.of(finding) for finding in fixed.remaining], fixed.applied)

    def log(self, content: str, role: str = "user", **details: str | int | None) -> str:
        """Log a message, with its `id`, `name` and `channel` if it has them. Returns `FILE:LINE`."""
        now = clock.now()
        record = {"role": role, "content": content, "time": now.isoformat()}
        given = {key: value for key, value in details.items() if value is not None}
        for violation in Schema(load_bundled("message")).violations(record | given):
            raise RefusedError(f"the message cannot be logged: {violation.message}")
        with self._open(writes=True) as (current, home):
            edit, line = log.append(home, record | given, now)
            _write(current, home, [edit])
        return f"{edit.path}:{line}"

    def logged_text(self, reference: str) -> str:
        """Return the text of a logged message, by its id, its line in the newest log, or `FILE:LINE`."""
        with self._reading(AssistantFolder.logs) as home:
            return get_text(log.find_message(home, reference).record, "content")

    def prompt(self, text: str) -> str:
        """Return what `extract` asks the model."""
        with self._reading(_files(FACTS, CONTEXTUAL_RULES)) as home:
            return prompts.notes_prompt(home, text)

    def extract(self, text: str) -> Changed:
        """Store the facts and contextual rules that the model finds in a text."""
        if not text.strip():
            raise RefusedError("there is no text to extract from")
        return self._store_found(ask(self.prompt(text), Schema(load_bundled(prompts.NOTES_SCHEMA)), load_settings()))

    def store_answer(self, answer: str) -> Changed:
        """The same, for a caller that has answered `prompt` itself."""
        return self._store_found(read_answer(answer, Schema(load_bundled(prompts.NOTES_SCHEMA))))

    def _store_found(self, answer: Mapping[str, Any]) -> Changed:
        found, threshold = prompts.notes_in(answer), load_settings().threshold
        stored = self._store([note for note in found if note.confidence >= threshold])
        return Changed(notes=stored.notes, skipped=[note for note in found if note.confidence < threshold])

    def _store(self, notes: list[Note], *, replace: bool = False) -> Changed:
        with self._open(writes=True) as (current, home):
            # Even a note that changes nothing needs the grant, since the answer says that it is known.
            paths = [home.path(FACTS if note.kind == "fact" else CONTEXTUAL_RULES) for note in notes]
            _require(current, "write", home, paths)
            if replace:
                _require(current, "read", home, paths)
            edits, changed = store(home, notes, replace=replace)
            _write(current, home, edits)
        return Changed(notes=changed)

    def _delete(self, kind: NoteKind, text: str, section: str) -> Changed:
        with self._open(writes=True) as (current, home):
            # The reply shows stored lines, so it takes both grants.
            for action in ("read", "write"):
                _require(current, action, home, [home.path(FACTS if kind == "fact" else CONTEXTUAL_RULES)])
            edit, change = delete(home, kind, text, section)
            _write(current, home, [edit])
        return Changed(notes=[change])

    def _change_rules(self, decide: Callable[[list[Rule]], list[RuleChange]], *actions: str) -> Changed:
        with self._open(writes=True) as (current, home):
            for action in actions:
                _require(current, action, home, [home.path(EXPLICIT_RULES)])
            decided = decide(read_rules(home))
            _write(current, home, write_rules(home, decided))
        return Changed(rules=decided)

    @contextmanager
    def _reading(self, paths: Callable[[AssistantFolder], list[str]]) -> Iterator[AssistantFolder]:
        """Open the folder to read the files that `paths` lists, and pass on what could not be read."""
        with self._open() as (current, home):
            _require(current, "read", home, paths(home))
            try:
                yield home
            finally:
                notify(home.unreadable)

    @contextmanager
    def _open(self, *, writes: bool = False) -> Iterator[tuple[Transaction, AssistantFolder]]:
        with transaction(self.root, writes=writes and not self.dry_run) as current:
            repository = current.repository
            if self.folder is None:
                folder = choose_folder(current.workspace.tree, repository.here)
            elif leaves_root(folder := repository.location.from_root(os.path.join(self.root, self.folder))):
                raise KnowlintError(f"{os.path.join(self.root, self.folder)} is outside {repository.root}")
            # Logs are often ignored by git, and a tree lists those only in a folder with the usual name.
            current.include(_files_on_disk(Disk(repository.root), folder))
            yield current, AssistantFolder(current.workspace, folder)


def _files(*kinds: Kind) -> Callable[[AssistantFolder], list[str]]:
    return lambda home: [home.path(kind) for kind in kinds]


def _require(current: Transaction, action: str, home: AssistantFolder, paths: Iterable[str]) -> None:
    for path in paths:
        current.require(action, home.kind(path).holds[0], path)


def _write(current: Transaction, home: AssistantFolder, edits: list[FileEdit]) -> None:
    _require(current, "write", home, (edit.path for edit in edits))
    current.write(home.with_marker(edits))


def _files_on_disk(disk: Disk, folder: str) -> list[str]:
    logs = glob.glob("logs/*.jsonl", root_dir=disk.path(folder)) if disk.is_plain_folder(join(folder, "logs")) else []
    paths = [join(folder, from_os(name.replace(os.sep, "/"))) for name in (*FILE_NAMES, *logs)]
    return [path for path in paths if os.path.isfile(disk.path(path))]
