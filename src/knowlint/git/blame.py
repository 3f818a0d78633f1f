"""When the lines of a file were written."""

import re
from datetime import UTC, datetime

from knowlint.git.process import Git, GitError

_GROUP = re.compile(rb"(?m)^([0-9a-f]{40,64}) \d+ (\d+) (\d+)\n(?:author .*\n.*\nauthor-time (\d{1,11})\n)?")


def line_times(git: Git, path: str) -> dict[int, str]:
    """Map the number of each committed line of a file in the work tree to its author's time, in ISO 8601."""
    try:
        output = git.run("blame", "--incremental", "--no-textconv", "--no-ignore-revs-file", "--", path)
    except GitError:  # It is not committed, or a partial clone lacks its history.
        return {}
    of_commit, of_line = dict[bytes, str](), dict[int, str]()
    for commit, first, count, seconds in _GROUP.findall(output):
        if seconds and commit.strip(b"0"):
            of_commit[commit] = datetime.fromtimestamp(int(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        if commit in of_commit:
            of_line.update(dict.fromkeys(range(int(first), int(first) + int(count)), of_commit[commit]))
    return of_line
