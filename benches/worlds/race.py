"""Counts each problem of `studies.py` from Python, from Rust and with clingo, and checks that the counts agree.

Usage: python3 benches/worlds/race.py [CASES.json], after `pip install clingo ./bindings/python`.

A case is a name, its sizes and its count. Times are seconds from the rules to the count, each in a process of its own.
"""

import json
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import clingo
import studies
from novikov.engine import Rules, StudyOf

HERE = Path(__file__).resolve().parent
SECONDS = 20
Counter = Callable[[Rules, str | None], int | None]
Result = tuple[int | None, float]


def by_python(rules: Rules, _program: str | None) -> int:
    return StudyOf(rules).count().winning


def by_clingo(_rules: Rules, program: str | None) -> int | None:
    if program is None:
        return None
    control = clingo.Control(["0", "--warn=none"])
    control.add(program)
    control.ground([("base", [])])
    control.solve()
    return int(control.statistics["summary"]["models"]["enumerated"])


def timed(count: Counter, name: str, sizes: list[int]) -> Result:
    problem, began = getattr(studies, name)(*sizes), time.perf_counter()
    return count(*problem), time.perf_counter() - began


def within_the_limit(count: Counter, name: str, sizes: list[int]) -> Result:
    with multiprocessing.Pool(1) as pool:
        try:
            return pool.apply_async(timed, (count, name, sizes)).get(SECONDS)
        except multiprocessing.TimeoutError:
            return None, SECONDS


def main(file: Path) -> None:
    bench = ["cargo", "bench", "--quiet", "--bench", "worlds", "--", str(file.resolve())]
    lines = subprocess.run(bench, cwd=HERE, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    print("| problem | Rust | Python | clingo |\n| --- | --- | --- | --- |")
    for (name, sizes, right), (_, _, count, seconds) in zip(json.loads(file.read_text()), map(json.loads, lines), strict=True):
        results = [(count, seconds), *(within_the_limit(count, name, sizes) for count in (by_python, by_clingo))]
        if any(count is not None and int(count) != int(right) for count, _ in results):
            sys.exit(f"{name} {sizes} has {right} timelines, but the counts are {results}")
        cells = ["no answer" if count is None else f"{seconds:.3f} s" for count, seconds in results]
        print(f"| `{name}` {', '.join(map(str, sizes))} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HERE / "cases.json")
