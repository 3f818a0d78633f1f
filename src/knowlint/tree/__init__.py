"""Read-only views of files, and edits to them. The engine sees a repository only through these."""
