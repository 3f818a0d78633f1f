"""What a vault gives to search: its notes, each with its layer as a role, its confidence and its expiry."""

from collections.abc import Iterator

from knowlint.formats.vault.fields import Fields, read_fields
from knowlint.formats.vault.files import KINDS, LAYERS
from knowlint.model.document import Document
from knowlint.passages import Passage, Reader, read_note
from knowlint.text.times import end_of


def _notes(document: Document) -> Iterator[Passage]:
    layer = next((folder for folder in reversed(document.path.split("/")) if folder in LAYERS), None)
    names = (layer, layer.partition("_")[2], str(LAYERS[layer])) if layer else ()
    fields = read_fields(document) if isinstance(document.value, dict) else Fields()
    expires = end_of(fields.expires) if layer and LAYERS[layer] == 4 else None
    return (each._replace(roles=names, expires=expires, confidence=fields.confidence) for each in read_note(document))


READERS: dict[str, Reader] = {kind.name: _notes for kind in KINDS}
