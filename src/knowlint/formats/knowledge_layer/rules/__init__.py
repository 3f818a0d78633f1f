"""The rules of the knowledge layer."""
