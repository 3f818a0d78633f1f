"""Requests in everyday Korean and English that add, change or delete an explicit rule.

Each language reads a sentence into a `Request`, and `decide` holds that against the rules. A sentence is acted on only
if every word of it has been accounted for. Anything else gets a question back.
"""
