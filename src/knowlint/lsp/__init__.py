"""The language server: the protocol, and nothing else. The answers come from `knowlint.editor`."""
