"""The error that users see as one clear message, with exit code 2."""


class UsageError(Exception):
    """Bad usage or a broken environment. The message names the cause and the remedy."""


class MissingTarget(UsageError):
    """A target is named correctly and is not there, as after a failed build."""
