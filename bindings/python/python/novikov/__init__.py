"""Finds every self-consistent timeline of a time-travelling robot, by SAT.

>>> import novikov
>>> level = novikov.Level.parse("$R:9,]:0,>:-5,+:0,@")
>>> novikov.check(level, "repeat(4) { fd; }").verdict
'paradox'

Every call that solves takes the keywords `timeout` (seconds), `memory` (MiB), `cancel` (a `threading.Event`) and
`progress` (a function of the phase and the share done). It releases the GIL, and Ctrl-C stops it.

`novikov.engine` does the same for rules of your own.
"""

from novikov import engine, testing
from novikov._errors import Error, InputError, InputWarning, LimitError, ReplayError
from novikov._native import (
    Count,
    Explanation,
    Game,
    Level,
    Mend,
    Outcome,
    Page,
    Program,
    Study,
    Timeline,
    Timelines,
    Why,
    __version__,
    check,
    explain,
    mend,
    obstacle,
    shortcuts,
    solve,
    timelines,
    view,
)
from novikov._records import Best, Finding, Proof, Report
from novikov._types import Gate, Step, Verdict

__all__ = [
    "Best",
    "Count",
    "Error",
    "Explanation",
    "Finding",
    "Game",
    "Gate",
    "InputError",
    "InputWarning",
    "Level",
    "LimitError",
    "Mend",
    "Outcome",
    "Page",
    "Program",
    "Proof",
    "ReplayError",
    "Report",
    "Step",
    "Study",
    "Timeline",
    "Timelines",
    "Verdict",
    "Why",
    "__version__",
    "check",
    "engine",
    "explain",
    "mend",
    "obstacle",
    "shortcuts",
    "solve",
    "testing",
    "timelines",
    "view",
]
