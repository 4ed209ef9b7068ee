"""Names for type annotations."""

from typing import Literal, TypeAlias, TypedDict

Verdict: TypeAlias = Literal["win", "lose", "paradox"]


class Step(TypedDict):
    """One of `Timeline.steps()`."""

    robot: int
    step: int
    action: str
    tick: int
    x: int
    y: int
    heading: Literal["right", "up", "left", "down"]
    energy: int
    holding: bool
    saw: Literal["open", "closed"] | None
    line: int | None
    jump: str | None
    jump_tick: int | None
    jump_x: int | None
    jump_y: int | None
    repeats: int
    bumped: bool
