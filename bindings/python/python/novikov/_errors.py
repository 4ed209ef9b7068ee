"""What a call raises when it has no answer. None of these is a verdict."""

from collections.abc import Sequence
from typing import Any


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
    """A limit was reached. `limit` is "timeout", "budget" or "cancelled", or under your own rules "endless"."""

    __module__ = "novikov"

    limit: str = ""
    advice: str | None = None
    """What grew and what would help, in the level's own terms, if that can be told."""
    keys: list[tuple[Any, dict[Any, bool]]] | None = None
    """From a search for the shortest walkthrough under your own rules, the fewest keys so far that win."""


class ReplayError(Error, ValueError):
    """A run is not a timeline of the level and program."""

    __module__ = "novikov"


class CyclicDefinitionError(Error, ValueError):
    """Each of `facts`, given by its `repr`, is defined by the next, and the last by the first."""

    __module__ = "novikov.engine"

    facts: Sequence[str] = ()


class ImpureActError(Error, ValueError):
    """An act did different things when it was given the same answers."""

    __module__ = "novikov.engine"


class InputWarning(UserWarning):
    """A level or query is used, but may not mean what its author intended."""

    __module__ = "novikov"


def note(error: BaseException, method: str, argument: object) -> None:
    """Names the call of a user's method that raised `error`, as `add_note` does from Python 3.11 on."""
    if not isinstance(error, LimitError):
        vars(error).setdefault("__notes__", []).append(f"raised by {method}({argument!r}) of the rules")
