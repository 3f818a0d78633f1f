"""Requests in everyday Korean and English that add, change or delete an explicit rule.

`sentence` cuts a message into clauses, by the `Language` that `english` or `korean` declares. A clause is a remark, an
addition, whose subject is free text, or an alteration, which `alteration` reads from its verb and its phrases in any
order. `decide` holds the result against the rules. A clause is acted on only if every word of it has been accounted
for. Anything else gets a question back.
"""
