"""The two ways in which a command stops early. Bad content is neither: it becomes a finding."""


class KnowlintError(Exception):
    """The command could not run. The message names the cause."""

    exit_code = 2


class RefusedError(KnowlintError):
    """The request was understood and turned down. Nothing was changed."""

    exit_code = 1
