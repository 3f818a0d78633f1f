"""How sure it is that a piece of text is a reference, and so how severe a fault in it is."""

import re

from knowlint.anchors.reference import Form, Reference
from knowlint.anchors.spelling import TEXT_EXTENSIONS, extension, is_stand_in
from knowlint.engine.kind import Policy
from knowlint.engine.problem import Place, Severity
from knowlint.engine.targets import resolver
from knowlint.engine.workspace import Workspace


def place_of(note: str, reference: Reference) -> Place:
    return Place(note, reference.start, reference.end)


def is_firm(workspace: Workspace, note: str, reference: Reference) -> bool:
    """Whether a fault in this reference is sure enough, and mendable enough, to stop a commit."""
    is_sure = reference.form in (Form.LINK, Form.ANCHOR, Form.IMPORT) and not reference.quoted
    return is_sure and workspace.policy(note) is Policy.EDITABLE and not workspace.kind(note).is_transcript


def severity_if_missing(workspace: Workspace, note: str, reference: Reference) -> Severity | None:
    """None where the text is as likely to be something other than a path."""
    path, form, kind = reference.path, reference.form, workspace.kind(note)
    if (reference.lead.endswith((")", "]")) and path.startswith("/")) or is_stand_in(path, is_link=form is Form.LINK):
        return None
    if form is Form.PATH:
        return Severity.WARNING if reference.heading or _is_under_top_folder(workspace, path) else None
    if form is Form.WIKILINK:
        is_toml_table = re.fullmatch(r"[a-z_]+(?:\.[a-z_]+)*", path) and not path.endswith(".md")
        return None if is_toml_table and not kind.has_wikilinks else Severity.WARNING
    if form is Form.IMPORT:
        is_file = extension(path) == "md" or path.startswith(("./", "../"))
        is_code = extension(path) in TEXT_EXTENSIONS and ("/" not in path or _is_under_top_folder(workspace, path))
        if not (kind.has_imports and (is_file or is_code)):
            return None
    elif not extension(path) and not path.endswith("/"):
        # A word, a route of a web site, or a page of the code host such as ../../issues.
        return Severity.WARNING if _is_under_top_folder(workspace, path) or path.startswith("./") else None
    return Severity.ERROR if is_firm(workspace, note, reference) else Severity.WARNING


def _is_under_top_folder(workspace: Workspace, path: str) -> bool:
    places = workspace.derive(resolver).candidates("", path)
    return any("/" in place and workspace.tree.paths.is_folder(place.partition("/")[0]) for place in places)
