"""Whether the code still defines a name, declares a flag, reads a variable, or has a value.

The cheap test comes first: a word that the code still uses is alive. Only the rest cost any history or parsing.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise

from knowlint.claims.history import Break, path_now
from knowlint.claims.judge_manifests import own_programs
from knowlint.claims.judge_paths import resolve
from knowlint.claims.model import Claim, ClaimKind, Reason, Stale
from knowlint.claims.note import Note
from knowlint.claims.removed_words import DERIVES_FLAGS, type_key, value_key
from knowlint.claims.repository import Repository, shared
from knowlint.claims.tokens import name_parts
from knowlint.code.definitions import Definition, DefinitionKind, read_outline
from knowlint.code.files import is_own, is_script, is_test_or_example, language_of, occurrences
from knowlint.code.literals import NULL
from knowlint.code.options import may_derive_flags, read_options
from knowlint.code.syntax import may_define_word, surely_uses_word, uses_word
from knowlint.text.suggest import closest
from knowlint.tree.paths import name_of

_COMMON = 40
"""A word that is in more files than this is taken to be alive without reading them."""
_FEW = 10
"""A plain word such as `timeout` that is in more files than this has too many meanings to have one value."""
_MAX_FILES = 60
_MAX_VERSIONS = 30
_LAUNCHER = re.compile(r"python[\d.]*|node|tsx|ts-node|bun|deno|ruby|php|(?:ba|z)?sh|run")
_IN_FILE = re.compile(r"[`*)]*\s(?:\w+ ){0,3}\(?(?:in|from|at)\s[\[*`]*|[`*]* ?\([\[`]*|[`*]*\]\((?:mdc:)?")


def code_keys(claim: Claim) -> list[str]:
    """The keys for `Repository.screen`, of which one must pass for the claim to be stale."""
    if claim.kind is ClaimKind.VALUE:
        # A default that is given on a line of its own does not have the name beside it.
        return [value_key(name, claim.detail) for name in (name_parts(claim.text)[-1], "default")]
    return [spelling for word in _words(claim) for spelling in _spellings(word)]


def _words(claim: Claim) -> list[str]:
    if claim.kind is not ClaimKind.NAME:
        return [claim.text]
    *owners, name = name_parts(claim.text)
    # A lower-case owner is a variable of the sample, as in `client.connect`.
    return [name] if not owners or owners[-1].islower() else [owners[-1], name]


@shared
def _is_used(repository: Repository, word: str, in_sentences: bool) -> bool:
    """Whether the code has a word outside its comments. If so, the answer depends on one file alone."""

    def witness(paths: Sequence[str]) -> str | None:
        return next((path for path in paths if surely_uses_word(repository.read(path), word)), None)

    with repository.untracked():
        path = witness(repository.lost_by(word)[:_COMMON]) or witness(repository.search(word)[:_COMMON])
    if path:
        return bool(repository.read(path))
    paths = repository.search(word)
    by_cost = sorted(paths, key=lambda path: bool(language_of(path)))
    return len(paths) > _COMMON or any(
        uses_word(path, repository.read(path), word, in_sentences=in_sentences) for path in by_cost
    )


@shared
def _former_homes(repository: Repository, word: str) -> list[str]:
    """List the scripts that may have lost a word's definition, with the tests last."""
    derived = {path for spelling in _spellings(word)[1:] for path in repository.lost_by(spelling)}
    paths = derived.intersection(repository.lost_by(DERIVES_FLAGS) if derived else ()).union(repository.lost_by(word))
    return sorted(filter(is_script, paths), key=lambda path: (is_test_or_example(path), path))


class CodeJudge:
    """Judges the names, flags, variables and values of one note."""

    def __init__(self, note: Note) -> None:
        self._note, self._repository = note, note.repository

    def judge(self, claim: Claim, suspects: Collection[str]) -> Stale | None:
        if claim.kind is ClaimKind.VALUE:
            return self._changed_value(claim)
        if claim.kind is ClaimKind.FLAG and claim.program and not self._is_own_program(claim):
            return None
        for word in _words(claim):
            is_suspect = any(spelling in suspects for spelling in _spellings(word))
            if is_suspect and not _is_used(self._repository, word, claim.kind is not ClaimKind.NAME):
                return self._vanished(claim, word)
        return self._moved_out(claim) if claim.kind is not ClaimKind.FLAG else None

    # What the code has now

    @cached_property
    def _programs(self) -> set[str]:
        return set(own_programs(self._repository))

    def _is_own_program(self, claim: Claim) -> bool:
        words = claim.program.split()
        if (
            words[0] in ("npm", "pnpm", "yarn", "bun", "cargo", "go", "uv", "just")
            and words[1:2] == ["run"]
            and len(words) > 2
        ):
            return words[0] != "uv" or words[2] in self._programs or any("." in word for word in words)
        # A script that is only an argument, as of a linter, does not take the flags.
        run = [words[0], *(word for launcher, word in pairwise(words) if _LAUNCHER.fullmatch(name_of(launcher)))]
        runs_script = any(is_script(word) and self._repository.paths_named(name_of(word)) for word in run)
        if runs_script or not self._programs.isdisjoint(map(name_of, words[:2])):
            return True
        if words[1:2] == ["-m"] and len(words) > 2:
            module = words[2].partition(".")[0]
            return bool(self._repository.paths_named(module) or self._repository.paths_named(module + ".py"))
        return any(self._repository.exists(f"{folder}/{name_of(words[0])}") for folder in ("cmd", "bin", "exe"))

    def _is_readable(self, path: str, then: int) -> bool:
        """Whether a file is gone, or parses as well as it did. A grammar may never have known some of its syntax."""
        now = path_now(self._repository, path, then)
        if not self._repository.exists(now) or not language_of(now):
            return True
        before, after = (
            self._repository.parsed(read_outline, path, then),
            self._repository.parsed(read_outline, now, None),
        )
        return after is not None and (after.is_complete or (before is not None and not before.is_complete))

    # The three ways to go stale

    def _declares(self, claim: Claim, word: str, path: str, at: int | None) -> bool:
        data = self._repository.read(path, at)
        if not any(any(occurrences(data, spelling)) for spelling in _spellings(word)):
            return False
        if claim.kind is not ClaimKind.NAME:
            may_declare = word.encode() in data or may_derive_flags(data)
            options = self._repository.parsed(read_options, path, at) if may_declare else None
            if options and (word in options.flags or word in options.variables):
                return True
            if claim.kind is ClaimKind.FLAG:
                return False
        definitions = _definitions(self._repository, path, at, word) if may_define_word(data, word) else []
        return any(_fits(claim, word, found) for found in definitions)

    def _vanished(self, claim: Claim, word: str) -> Stale | None:
        """A word that was defined when it was written, or soon to be, and that the code no longer uses."""
        repository = self._repository
        if not (paths := _former_homes(repository, word)):
            return None
        written = self._note.history.written_at(claim)
        found = self._definer(claim, word, paths, written) or self._later_definer(claim, word, paths, written)
        if found is None:
            return None
        held, at = found
        if is_test_or_example(held) and word.isalpha() and word[1:].islower():
            return None
        if not self._is_readable(held, at) or self._declares(claim, word, path_now(repository, held, at), None):
            return None
        for spelling in _spellings(word)[1:]:
            if any(self._declares(claim, word, path, None) for path in repository.search(spelling)[:_MAX_FILES]):
                return None
        return self._stale(claim, word, held, at)

    def _definer(self, claim: Claim, word: str, paths: list[str], at: int) -> tuple[str, int] | None:
        return next(((path, at) for path in paths[: 5 * _MAX_FILES] if self._declares(claim, word, path, at)), None)

    def _later_definer(self, claim: Claim, word: str, paths: list[str], written: int) -> tuple[str, int] | None:
        """A note may be written before its code. Look at the last version of each file that had the word."""
        repository = self._repository
        for path in [path for path in paths if not is_test_or_example(path)][:_MAX_FILES]:
            positions = [change.position for change in repository.changes(path) if change.position > written]
            newest_first = positions[::-1][:_MAX_VERSIONS]
            at = next((at for at in newest_first if any(occurrences(repository.read(path, at), word))), None)
            if at is not None and self._declares(claim, word, path, at):
                return path, at
        return None

    def _moved_out(self, claim: Claim) -> Stale | None:
        """A word that the code still has, but no longer in the file or the type that the note puts it in."""
        *owners, word = name_parts(claim.text)
        named = self._file_named_with(claim)
        repository = self._repository
        if named is not None:
            now = resolve(self._note, named)
            if len(now) != 1 or uses_word(now[0], repository.read(now[0]), word):
                return None
            path = now[0]
        elif not (owners and owners[-1][0].isupper() and (path := _type_without(repository, owners[-1], word))):
            return None
        written = self._note.history.written_at(claim)
        if not self._declares(claim, word, path, written) or not self._is_readable(path, written):
            return None
        stale = self._stale(claim, word, path, written)
        homes = [home for home in repository.search(word)[:_COMMON] if self._declares(claim, word, home, None)]
        if homes and re.search(rb"export \*|import \*|::\*", repository.read(path)):
            return None
        return stale._replace(successor=f"{word} in {homes[0]}", replacement="") if homes else stale

    def _file_named_with(self, claim: Claim) -> Claim | None:
        """The file in "`name` in `file`", "`name` (`file`)" or `file::name`."""
        for other in self._paths_by_line.get(self._note.text.rfind("\n", max(0, claim.start - 2000), claim.start), ()):
            between = self._note.text[claim.end : other.start].removeprefix("()")
            if other.end < claim.start <= other.end + 2 and self._note.text[other.end] in ":#":
                return other
            if claim.end <= other.start < claim.end + 50 and _IN_FILE.fullmatch(between):
                return other
        return None

    @cached_property
    def _paths_by_line(self) -> dict[int, list[Claim]]:
        by_line = defaultdict(list)
        for claim in self._note.claims:
            if claim.kind is ClaimKind.PATH and language_of(claim.text) and "*" not in claim.text:
                by_line[self._note.text.rfind("\n", max(0, claim.start - 2000), claim.start)].append(claim)
        return {line: claims for line, claims in by_line.items() if len(claims) <= 20}

    def _stale(self, claim: Claim, word: str, held: str, written: int) -> Stale:
        repository = self._repository

        def declares(path: str, at: int) -> bool:
            return self._declares(claim, word, path, at)

        # A word mostly leaves a file with its definition, and finding that commit needs no parsing.
        broken = Break(repository, held, written, lambda path, at: may_define_word(repository.read(path, at), word))
        if not declares(broken.path_before, broken.before) or declares(broken.path_after, broken.position):
            broken = Break(repository, held, written, declares)
        successor = self._renamed_to(claim, word, broken)
        replacement = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", successor, claim.text) if successor else ""
        if claim.kind is ClaimKind.VARIABLE and _definitions(self._repository, held, written, word):
            claim = claim._replace(kind=ClaimKind.NAME)
        if language_of(broken.path_before) == "ruby" and claim.text.endswith(word):
            mark = "".join(re.findall(r"^[?!]", self._note.text[claim.end : claim.end + 1]))
            new = _definitions(repository, path_now(repository, broken.path_after, broken.position), None, successor)
            claim, word = claim._replace(end=claim.end + len(mark)), word + mark
            replacement += new[0].mark if new and replacement else ""
        return Stale(claim, Reason.BROKEN, word, broken.position, broken.path_before, successor, replacement)

    def _renamed_to(self, claim: Claim, word: str, broken: Break) -> str:
        """The name that came into the file as this one went: in the same place, or else much like it."""
        before = self._peers(claim, word, broken.path_before, broken.before)
        after = self._peers(claim, word, broken.path_after, broken.position)
        now = self._peers(claim, word, path_now(self._repository, broken.path_after, broken.position), None)
        added = [name for name in after if name not in before and name in now]
        if word in before and len(before) == len(after) and after[before.index(word)] in added:
            in_place = after[before.index(word)]
            if len(added) == 1 or closest(word, [in_place], cutoff=0.5):
                return in_place
        return closest(word, added, cutoff=0.7) or ""

    def _peers(self, claim: Claim, word: str, path: str, at: int | None) -> list[str]:
        """A file's names of the same sort as this one, in order."""
        if claim.kind is not ClaimKind.NAME and (options := self._repository.parsed(read_options, path, at)):
            names = list(options.flags if claim.kind is ClaimKind.FLAG else options.variables)
            if names or claim.kind is ClaimKind.FLAG:
                return names
        outline = self._repository.parsed(read_outline, path, at)
        definitions = outline.definitions if outline else ()
        return [
            found.name
            for found in definitions
            if found.kind is not DefinitionKind.PARAMETER and _case_of(found.name) == _case_of(word)
        ]

    def _changed_value(self, claim: Claim) -> Stale | None:
        """A value that most of the definitions that had it have changed."""
        repository, (*owners, name) = self._repository, name_parts(claim.text)
        owner = owners[-1] if owners and owners[-1][0].isupper() else ""
        paths = sorted({path for key in code_keys(claim) for path in repository.lost_by(key) if language_of(path)})
        written = self._note.history.written_at(claim)

        def values(path: str, at: int | None) -> dict[str, str | None]:
            if not _assigns(repository.read(path, at), name):
                return {}
            found = _definitions(repository, path, at, name)
            return {one.qualified_name: one.value for one in found if not owner or owner in one.owners}

        changed = []
        for path in paths[:_MAX_FILES]:
            had = [qualified for qualified, value in values(path, written).items() if value == claim.detail]
            now = values(path_now(repository, path, written), None) if had else {}
            # A default of null usually means that the value is worked out later, and may be what it was.
            changed += [(path, each, now[each]) for each in had if now.get(each) not in (None, NULL, claim.detail)]
        if not changed:
            return None
        if not owner and name.isalpha() and name.islower() and len(repository.search(name)) > _FEW:
            return None
        kept = 0
        for path in repository.search(name)[: 5 * _MAX_FILES]:
            if language_of(path) and is_own(path) and not is_test_or_example(path):
                has = [qualified for qualified, value in values(path, None).items() if value in (claim.detail, NULL)]
                kept += sum(values(path, written).get(qualified) == claim.detail for qualified in has)
        path, qualified, new = changed[0]
        if not new or len(changed) <= kept or not self._is_readable(path, written):
            return None
        broken = Break(repository, path, written, lambda path, at: values(path, at).get(qualified) == claim.detail)
        replacement = _spelled_like(self._note.text[claim.start : claim.end], new)
        return Stale(claim, Reason.BROKEN, name, broken.position, broken.path_after, new, replacement)


def _definitions(repository: Repository, path: str, at: int | None, name: str) -> list[Definition]:
    outline = repository.parsed(read_outline, path, at)
    return [found for found in outline.definitions if found.name == name] if outline else []


def _assigns(data: bytes, name: str) -> bool:
    """Whether a file may give the name a value, and so is worth parsing."""
    assignment = re.compile(rb"""["']?(?:[^\n=]{0,80}=|:|[ \t]+[\d"])""")
    return any(assignment.match(data, end) for _, end in occurrences(data, name))


@shared
def _type_without(repository: Repository, owner: str, member: str) -> str:
    """The file of the one class of this name, if it has lost a line with the member and does not have it now."""
    paths = set(repository.lost_by(type_key(owner)))
    declaration = re.compile(rb"(?:class|interface|enum) +" + owner.encode() + rb"\b")
    for path in sorted(paths.intersection(repository.lost_by(member)) if paths else ()):
        data = repository.read(path)
        is_method = re.search(rb"(?m)^[ \t]+(?:\w+ )*" + member.encode() + rb"\b", data)
        if not declaration.search(data) or (is_method and data.count(b"class ") == 1):
            continue
        types = _definitions(repository, path, None, owner)
        is_member = any(found.owners[-1:] == (owner,) for found in _definitions(repository, path, None, member))
        if types and not is_member and not any(found.inherits for found in types):
            others = (other for other in repository.search(owner) if other != path and language_of(other))
            return "" if any(declaration.search(repository.read(other)) for other in others) else path
    return ""


def _fits(claim: Claim, word: str, definition: Definition) -> bool:
    """Whether a definition of the word is the one that the claim speaks of."""
    *owners, last = name_parts(claim.text)
    if definition.kind is DefinitionKind.PARAMETER:
        return not owners and "_" in word
    if word == last and owners and owners[-1][0].isupper():
        return owners[-1] in definition.owners
    # A field often mirrors another service's data, or another library's options. A setting with a default does not.
    is_setting = "_" in word and definition.value is not None
    return definition.kind is not DefinitionKind.FIELD or is_setting or not word[0].islower()


def _spellings(word: str) -> list[str]:
    """A word, and for a flag the names that libraries derive it from."""
    return list(dict.fromkeys([word, word[2:], word[2:].replace("-", "_")])) if word.startswith("--") else [word]


def _case_of(name: str) -> tuple[bool, bool]:
    return name.isupper(), name.lstrip("_")[:1].isupper()


def _spelled_like(old: str, literal: str) -> str:
    """A literal with the quotes, the capital or the digit grouping of the one that it replaces."""
    if (separator := re.search(r"\d([_,])\d{3}", old)) and (whole := re.match(r"-?[1-9]\d*", literal)):
        return f"{int(whole[0]):{separator[1]}}{literal[whole.end() :]}"
    if literal.startswith('"'):
        quote = old[0] if old[0] in "\"'" else ""
        return quote + literal[1:-1] + quote
    return literal.capitalize() if old[0].isupper() else literal
