"""Indexing and ranking. Nothing on the commit path imports this."""
