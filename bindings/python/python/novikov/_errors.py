"""What a call raises when it has no answer. None of these is a verdict."""


class Error(Exception):
    """The base of novikov's exceptions. Raised itself, it means that an internal cross-check failed."""

    __module__ = "novikov"


class InputError(Error, ValueError):
    """A level, program, query or stored timeline is not valid. Its text shows the place, where there is one."""

    __module__ = "novikov"

    message: str = ""
    help: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


class MissingFileError(InputError, FileNotFoundError):
    """There is no such file."""


class LimitError(Error):
    """A limit was reached. `limit` is "timeout", "budget" or "cancelled"."""

    __module__ = "novikov"

    limit: str = ""


class ReplayError(Error, ValueError):
    """A run is not a timeline of the level and program."""

    __module__ = "novikov"


class InputWarning(UserWarning):
    """A level or query is used, but may not mean what its author intended."""

    __module__ = "novikov"
