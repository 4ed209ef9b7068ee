"""Times `novikov check` (the whole process, best of 5) beside clingo (grounding and solving only).

Usage: python3 benches/race/race.py PATH_TO_NOVIKOV, after `pip install clingo`.

`rules.lp` states the maze's rules. `facts` has each case's cells and its program's control automaton, ready made, so
clingo is charged nothing for parsing the level or compiling the program.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import clingo
from cases import make

HERE = Path(__file__).resolve().parent
CASES = [("loops", 1000), ("ring", 1000), ("liar", 1000), ("forks", 50), ("clauses", 150)]


def time_clingo(facts: str) -> tuple[str, float]:
    rules = (HERE / "rules.lp").read_text()
    began = time.perf_counter()
    control = clingo.Control(["--warn=none"])
    control.add(rules + facts)
    control.ground([("base", [])])
    if control.solve(assumptions=[(clingo.Function("lost"), True)]).satisfiable:
        return "lose", time.perf_counter() - began
    return "win" if control.solve().satisfiable else "paradox", time.perf_counter() - began


def time_novikov(novikov: str, level: str, program: str) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "level.csv"), Path(folder, "program.robot")
        for file, text in zip(files, (level, program)):
            file.write_text(text)
        seconds = []
        for _ in range(5):
            began = time.perf_counter()
            done = subprocess.run([novikov, "check", *files, "--json"], capture_output=True, text=True, check=False)
            seconds.append(time.perf_counter() - began)
    return json.loads(done.stdout)["verdict"], min(seconds)


def main(novikov: str) -> None:
    for family, size in CASES:
        ours, seconds = time_novikov(novikov, *make(family, size))
        theirs, peer_seconds = time_clingo(gzip.decompress((HERE / f"facts/{family}-{size}.lp.gz").read_bytes()).decode())
        if ours != theirs:
            sys.exit(f"{family} {size}: novikov says {ours}, and clingo {theirs}")
        print(f"{family} {size}: {ours} in {seconds * 1000:.1f} ms, clingo {peer_seconds:.1f} s: {peer_seconds / seconds:.0f}x")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
