"""Finding the references in a document of any syntax."""

from collections.abc import Iterable

from knowlint.engine.workspace import ByContent
from knowlint.model.document import Document, Policy, Syntax
from knowlint.references.reference import Reference


@ByContent
def references_of(document: Document) -> tuple[Reference, ...]:
    """List the references of a file, in order."""
    return tuple(references_in(document))


def references_in(document: Document) -> Iterable[Reference]:
    syntax = document.kind.syntax
    if document.kind.policy is Policy.GENERATED:
        return []
    if syntax is Syntax.MARKDOWN:
        from knowlint.references.in_markdown import references_in_markdown

        return references_in_markdown(document.markdown, is_in_vault=document.kind.has_wikilinks)

    from knowlint.references.in_json import paths_in_string, references_in_json
    from knowlint.references.in_text import references_in_text

    if syntax not in (Syntax.JSON, Syntax.JSONL):
        return references_in_text(document.text)
    found = list(references_in_json(document.text))
    if document.kind.cites:
        for _, pointer in document.kind.cites(document):
            found += paths_in_string(document.text, *document.parsed.locate(pointer).value)
    return sorted(found, key=lambda reference: reference.start)


def references_in_record(log: Document, start: int, end: int) -> list[Reference]:
    """List the references on one line of a JSONL file, without parsing the other lines."""
    from knowlint.references.in_json import placed

    record = Document(log.path, log.text[start:end].encode(), log.kind, log.config)
    return [placed(each, range(start, end + 1)) for each in references_in(record)]
