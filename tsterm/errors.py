"""The failures that a user can act on. Each names its cause and a remedy."""


class TstermError(Exception):
    """A refusal, shown as one message and never as a traceback."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.cause} {self.hint}".strip()


class DataError(TstermError):
    """The data cannot be read or used."""


class ModelError(TstermError):
    """The model cannot be fitted to this data."""


class UsageError(TstermError):
    """The options are malformed or contradict each other."""


class Cancelled(Exception):
    """Nobody is waiting for this result any more."""
