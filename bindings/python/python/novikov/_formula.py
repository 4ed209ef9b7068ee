"""Statements and numbers about a timeline under one's own rules.

These classes only record operations, each in constant time and with its operands shared. The library gives them their
meaning.
"""

from __future__ import annotations

import enum
from collections.abc import Hashable, Iterable
from typing import Any, Final, NoReturn, TypeAlias, TypeVar, final

_LONGEST_REPR = 2000
_INFIX = ("&", "|", "^", "+", "*", "==", "<")
_new = object.__new__


class Node:
    """One operation. The native part reads `_node`: the operator, a parameter, the operands, and a cache of its own."""

    __slots__ = ("_node",)

    _node: tuple[Any, ...]

    def __init__(self) -> None:
        raise TypeError(f"make a {type(self).__name__} with a static method, such as Formula.fact or Number.count")

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} has a value only in a timeline: write ~, & and | for not, and and or, "
            "put each comparison in brackets, and in an act use scene.read"
        )

    # `==` makes a formula, so one would be a poor fact or event.
    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return _make, (type(self), *self._node[:3])

    def __repr__(self) -> str:
        text = ""
        rest: list[Node | str] = [self]
        while rest and len(text) < _LONGEST_REPR:
            piece = rest.pop()
            if isinstance(piece, str):
                text += piece
            else:
                rest += reversed(piece._pieces())
        return text + "..." if rest else text

    def _pieces(self) -> list[Node | str]:
        operator, parameter, operands = self._node[:3]
        if operator == "~":
            return ["~", *operands]
        if operator == "number":
            return [str(int.from_bytes(parameter, "little"))]
        if operator in _INFIX and operands:
            return ["(", *[piece for operand in operands for piece in (f" {operator} ", operand)][1:], ")"]
        arguments = [repr(parameter)] * (parameter is not None or operator in ("fact", "event")) + list(operands)
        name = {"&": "all", "|": "any"}.get(operator, operator)
        return [f"{name}(", *[piece for argument in arguments for piece in (", ", argument)][1:], ")"]


_N = TypeVar("_N", bound=Node)


def _make(kind: type[_N], operator: str, parameter: object, operands: tuple[Node, ...] = ()) -> _N:
    node = _new(kind)
    node._node = operator, parameter, operands
    return node


def _of(kind: type[_N], operator: str, operands: tuple[Formula, ...], parameter: object = None) -> _N:
    for operand in operands:
        if type(operand) is not Formula:
            raise TypeError(f"an operand must be a Formula, not {type(operand).__name__}")
    # This is `_make`, without a second call: rules make formulas by the million.
    node = _new(kind)
    node._node = operator, parameter, operands
    return node


def _natural(value: int) -> int:
    if not isinstance(value, int):
        raise TypeError(f"expected a whole number, not {type(value).__name__}")
    if value < 0:
        raise ValueError(f"expected a number that is 0 or more, not {value}")
    return value


@final
class Formula(Node):
    """A statement about one timeline, made of its facts and events with `~`, `&`, `|`, `^`, `==` and `!=`."""

    __module__ = "novikov.engine"
    __slots__ = ()

    @staticmethod
    def constant(value: bool) -> Formula:
        """Always true, or always false."""
        return _make(Formula, "constant", bool(value))

    @staticmethod
    def fact(fact: Hashable) -> Formula:
        """The fact is true, whether or not an actor reads it."""
        hash(fact)
        return _make(Formula, "fact", fact)

    @staticmethod
    def event(event: Hashable) -> Formula:
        """Some actor causes the event."""
        hash(event)
        return _make(Formula, "event", event)

    @staticmethod
    def any(operands: Iterable[Formula]) -> Formula:
        """At least one of the operands holds."""
        return _of(Formula, "|", tuple(operands))

    @staticmethod
    def all(operands: Iterable[Formula]) -> Formula:
        """Every one of the operands holds."""
        return _of(Formula, "&", tuple(operands))

    @staticmethod
    def at_least(count: int, operands: Iterable[Formula]) -> Formula:
        """At least so many of the operands hold."""
        return _of(Formula, "at_least", tuple(operands), _natural(count))

    @staticmethod
    def at_most(count: int, operands: Iterable[Formula]) -> Formula:
        """At most so many of the operands hold."""
        return _of(Formula, "at_most", tuple(operands), _natural(count))

    @staticmethod
    def exactly(count: int, operands: Iterable[Formula]) -> Formula:
        """Exactly so many of the operands hold."""
        return _of(Formula, "exactly", tuple(operands), _natural(count))

    def implies(self, other: Formula) -> Formula:
        """If this holds, so does the other."""
        return ~self | other

    def iff(self, other: Formula) -> Formula:
        """This and the other are both true or both false."""
        return ~(self ^ other)

    def if_else(self, then: Formula, otherwise: Formula) -> Formula:
        """It is `then` where this holds, and `otherwise` where it doesn't."""
        return _of(Formula, "if_else", (self, then, otherwise))

    def __invert__(self) -> Formula:
        return _make(Formula, "~", None, (self,))

    def __and__(self, other: Formula) -> Formula:
        return _of(Formula, "&", (self, other))

    def __or__(self, other: Formula) -> Formula:
        return _of(Formula, "|", (self, other))

    def __xor__(self, other: Formula) -> Formula:
        return _of(Formula, "^", (self, other))

    def __eq__(self, other: Formula) -> Formula:  # type: ignore[override]
        return self.iff(other)

    def __ne__(self, other: Formula) -> Formula:  # type: ignore[override]
        return self ^ other


@final
class Number(Node):
    """An unsigned number that each timeline has. With another or with an int, `+` and `*` make a Number, and the six
    comparisons a Formula. A result has as many bits as it may need, so nothing overflows.
    """

    __module__ = "novikov.engine"
    __slots__ = ()

    @staticmethod
    def constant(value: int) -> Number:
        """The same in every timeline."""
        return _make(Number, "number", _natural(value).to_bytes(value.bit_length() // 8 + 1, "little"))

    @staticmethod
    def from_bits(bits: Iterable[Formula]) -> Number:
        """The number with these bits, the lowest first."""
        return _of(Number, "from_bits", tuple(bits))

    @staticmethod
    def count(operands: Iterable[Formula]) -> Number:
        """How many of the operands hold."""
        return _of(Number, "count", tuple(operands))

    def bit(self, place: int) -> Formula:
        """The bit that is worth 2 to the power of `place`."""
        return _make(Formula, "bit", _natural(place), (self,))

    def __add__(self, other: Number | int) -> Number:
        return _make(Number, "+", None, (self, _number(other)))

    def __mul__(self, other: Number | int) -> Number:
        return _make(Number, "*", None, (self, _number(other)))

    __radd__ = __add__
    __rmul__ = __mul__

    def __eq__(self, other: Number | int) -> Formula:  # type: ignore[override]
        return _make(Formula, "==", None, (self, _number(other)))

    def __ne__(self, other: Number | int) -> Formula:  # type: ignore[override]
        return ~(self == other)

    def __lt__(self, other: Number | int) -> Formula:
        return _make(Formula, "<", None, (self, _number(other)))

    def __gt__(self, other: Number | int) -> Formula:
        return _number(other) < self

    def __le__(self, other: Number | int) -> Formula:
        return ~(self > other)

    def __ge__(self, other: Number | int) -> Formula:
        return ~(self < other)


def _number(value: Number | int) -> Number:
    return value if isinstance(value, Number) else Number.constant(value)


class _Free(enum.Enum):
    """The definition of a fact that needs no cause and can be either, as a coin can."""

    FREE = enum.auto()

    def __repr__(self) -> str:
        return "FREE"


FREE: Final = _Free.FREE

Definition: TypeAlias = Formula | _Free
