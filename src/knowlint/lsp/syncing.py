"""What the client tells the server: its folders, its open files, and changes on disk."""

from lsprotocol import types

from knowlint.lsp.server import Server


def register(server: Server) -> None:
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.SHUTDOWN)(_shutdown)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(_folders_changed)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_disk_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_disk_changed)


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    encoding = ls.workspace.position_encoding or types.PositionEncodingKind.Utf16
    ls.roots.encoding = types.PositionEncodingKind(encoding).value
    folders = [folder.uri for folder in params.workspace_folders or ()]
    ls.roots.folders = folders or ([ls.workspace.root_uri] if ls.workspace.root_uri else [])


def _initialized(ls: Server, params: types.InitializedParams) -> None:
    if ls.capability("workspace.did_change_watched_files.dynamic_registration"):
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([watching]))
    ls.diagnostics.start()


def _shutdown(ls: Server, params: None) -> None:
    ls.was_shut_down = True


def _folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {folder.uri for folder in params.event.removed}
    kept = [uri for uri in ls.roots.folders if uri not in removed]
    ls.roots.folders = kept + [folder.uri for folder in params.event.added]
    ls.diagnostics.update()


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.roots.open(params.text_document)
    ls.diagnostics.disk_changed()


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.roots.change(params.text_document.uri, params.text_document.version, params.content_changes)
    ls.diagnostics.update()


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.roots.close(params.text_document.uri)
    ls.diagnostics.disk_changed()


def _disk_changed(ls: Server, params: object) -> None:
    ls.diagnostics.disk_changed()
