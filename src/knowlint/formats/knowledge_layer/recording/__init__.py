"""Applying a batch to a project."""
