"""A repository with an editor's unsaved text laid over it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from knowlint import clock
from knowlint.api.note_text import Note, Quote
from knowlint.api.notes import LookUp
from knowlint.api.roles import chosen_role
from knowlint.api.transaction import Transaction
from knowlint.citations.lookup import distance, work_on_file
from knowlint.citations.model import By, Citation
from knowlint.editor.actions import after_action
from knowlint.editor.answers import Action, Completion
from knowlint.editor.symbols import records_by_id
from knowlint.editor.view import View
from knowlint.engine.check import checks_of
from knowlint.engine.queries import Key
from knowlint.engine.workspace import ByContent, Workspace
from knowlint.formats.registry import FORMATS
from knowlint.model.document import Document, Syntax
from knowlint.references.history.note_versions import as_it_stands, binding_to
from knowlint.storage.live import LiveRepository
from knowlint.text.encoding import decode
from knowlint.text.json_file import JsonFile
from knowlint.tree.view import FileEdit


class Editing:
    """Holds the text of the open files, and gives the `View` that requests are answered from."""

    def __init__(self, root: str) -> None:
        self.root, self.storage = root, LiveRepository(root)
        self._plugins = [each.editor() for each in FORMATS if each.editor]
        self._buffers: dict[str, bytes] = {}
        self._last_parsed: dict[str, bytes] = {}
        self._workspaces: tuple[Workspace, Workspace] | None = None

    @property
    def view(self) -> View:
        if not self._workspaces:
            unsaved = {path: data for path, data in self._buffers.items() if self._is_unsaved(path, data)}
            live = self.storage.workspace(unsaved)
            self._workspaces = live, live.edited(list(self._undo_half_typed(live)))
        return View(*self._workspaces, self._plugins, clock.now().date().isoformat())

    def edit(self, path: str, text: str | None) -> None:
        """Set the text of an open file. None closes it."""
        self._workspaces = None
        if text is None:
            self._buffers.pop(path, None)
            self._last_parsed.pop(path, None)
        else:
            self._buffers[path] = data = text.encode(errors="replace")
            if Syntax.of(path) is Syntax.JSON and _parses(data):
                self._last_parsed[path] = data

    def reload(self) -> None:
        """Take in what has changed on disk."""
        self.storage.reopen()
        self._workspaces = None

    def close(self) -> None:
        self.storage.close()

    def prepare_check(self, paths: Collection[str] | None = None) -> Iterator[object]:
        """Do the work of checking these files, or all, in short steps between which requests can be answered."""
        view = self.view
        live = view.live
        with_ids = live.of_kind(*(kind for kind in live.setup.catalog.kinds if kind.defines))
        yield from (live.facts(claim.path) for claim in with_ids)
        if paths is None:
            yield from (records_by_id(view.last_good, claim.path) for claim in with_ids)
        yield from map(live.engine.result, checks_of(live, paths))

    def steps(self, work: Iterable[list[Key]]) -> Iterator[object]:
        """Run stored queries one at a time. Each step is announced before it is made, so that the caller may wait."""
        engine = self.view.live.engine
        for key in (key for keys in work for key in keys):
            yield key
            engine.serialized(key)

    def prepare_notes(self, path: str) -> Iterator[object]:
        """Do the work of finding the notes about a file of code, in short steps."""
        live = self.view.live
        return self.steps(work_on_file(live, path) if path in live.tree.paths and path not in live.files else ())

    def lenses(self, path: str) -> dict[int, tuple[int, str]]:
        """For each line at which cited code starts, give how many passages cite it, and the text of the nearest."""
        look_up = self._look_up()
        by_line = sorted(self._by_first_line(look_up, path).items())
        return {line: (look_up.reader.count(own), next(look_up.quotes(own)).text) for line, own in by_line}

    def notes_of_lens(self, path: str, line: int) -> list[Quote]:
        look_up = self._look_up()
        return list(look_up.quotes(self._by_first_line(look_up, path).get(line, ())))

    def notes_at(self, path: str, line: int) -> list[Quote]:
        """List the notes of a line's lens, and those whose anchors have the line."""
        look_up, here = self._look_up(), list[Citation]()
        for first, own in self._by_first_line(look_up, path).items():
            here += (each for each in own if first == line or (each.by is By.ANCHOR and not distance(each, line, line)))
        return list(look_up.quotes(here, (line, line)))

    def judged(self, quote: Quote) -> Note:
        """Date a passage, and find what has become of the code that it cites."""
        return self._look_up().reader.note(quote)

    def record_action(self, action: Action) -> None:
        """Record what the anchors in an offered edit mean. The client does not say whether the user takes it."""
        live = self.view.live
        notes = dict.fromkeys([*action.splices, *action.renames])
        self.storage.repository.record_edit(live, after_action(live, action), notes, action.renames)

    def record_completions(self, note: str, completions: Iterable[Completion]) -> None:
        """Record which lines each offered range is for."""
        live, anchors = self.view.live, [each.lines for each in completions if each.lines]
        if anchors and live.parents and note in live.files:
            bindings = ((spelling, binding_to(live, path, spelling.first, spelling.last)) for spelling, path in anchors)
            offers = [(spelling, binding) for spelling, binding in bindings if binding]
            self.storage.repository.record([as_it_stands(live, note, offers)])

    def _look_up(self) -> LookUp:
        return LookUp(Transaction(self.storage.repository, self.view.live, chosen_role()))

    def _by_first_line(self, look_up: LookUp, path: str) -> dict[int, list[Citation]]:
        """Group the citations of a file of code. One of the whole file goes with its first line."""
        live, by_line = look_up.workspace, defaultdict(list)
        if path in live.tree.paths and path not in live.files:
            for citation in look_up.citations(path):
                by_line[citation.lines[0] if citation.lines else 1].append(citation)
        return by_line

    def _is_unsaved(self, path: str, data: bytes) -> bool:
        """Tell whether a buffer differs from its file. An editor hides a BOM, and converts what is not UTF-8."""
        tree = self.storage.disk.tree
        if path not in tree.paths:
            return True
        if (saved := tree.get(path) or b"") == data:
            return False
        source, fault = decode(saved)
        return not fault and source.text != decode(data)[0].text

    def _undo_half_typed(self, live: Workspace) -> Iterator[FileEdit]:
        """Put each JSON file of records that does not parse back as it last did: in the editor, on disk, or in HEAD."""
        kinds = [kind for kind in live.setup.catalog.kinds if kind.defines or kind.mentions]
        for path, kind, _ in live.of_kind(*kinds):
            if kind.syntax is Syntax.JSON and not _has_value(live, path) and (good := self._last_good(path)):
                yield FileEdit(path, None, good)

    def _last_good(self, path: str) -> bytes | None:
        disk = self.storage.disk
        saved = (tree.get(path) for tree in (disk.tree, *(base.tree for base in disk.bases)))
        return self._last_parsed.get(path) or next((data for data in saved if data and _parses(data)), None)


def _parses(data: bytes) -> bool:
    return JsonFile(decode(data)[0].text).has_value


@ByContent
def _has_value(document: Document) -> bool:
    return document.parsed.has_value
