"""Asking a language model, with the user's own settings. Nothing here is read from a repository."""
