"""Findings and errors as people and programs read them. Shared by the command line and the hooks."""
