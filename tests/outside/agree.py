"""agree.py NOVIKOV: has outside tools check what the command exports.

cadical solves the formulas, and its models are read back. Ganak counts them. rate checks the proofs.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyganak

DATA = Path(__file__).resolve().parent.parent / "data"
SATISFIABLE, UNSATISFIABLE = 10, 20
Case = dict[str, Any]


def run(*command: str | Path, codes: tuple[int, ...] = (0,)) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode in codes, f"{command} exited {done.returncode}: {done.stdout[-500:]}{done.stderr}"
    return done


def conformance_cases() -> Iterator[Case]:
    """Every paradox, and a spread of the other cases that have several timelines or only one."""
    for file in sorted(DATA.glob("*.jsonl")):
        for number, line in enumerate(file.read_text().splitlines()):
            case = json.loads(line)
            if number % {0: 1, 1: 25}.get(case["timelines"], 5) == 0:
                yield case


def hard_win(bits: int) -> Case:
    """A robot that wins once it finds a false clause of a random 3-CNF, so that the proof has real work in it."""
    dice = random.Random(1)
    doors = [f"|:{bit}:{dice.choice(['--:++', '++:--'])}" for _ in range(7 * bits) for bit in dice.sample(range(bits), 3)]
    rows = [["0", *doors], [f"$R:{30 * len(doors)}"], ["0", *["0", "0", "A"] * (7 * bits)], ["a"], ["@"]]
    peek = "fd;lt;look;rt;"
    program = (
        f"repeat({7 * bits}){{{peek}ifOpen{{fd;fd;repeat(6){{slp;}}continue;}}"
        f"{peek}ifOpen{{fd;repeat(3){{slp;}}continue;}}{peek}ifClosed{{rt;fd;fd;stop;}}}}"
    )
    return {"format": "csv", "level": "\n".join(map(",".join, rows)), "program": program}


def write_inputs(case: Case, folder: Path) -> tuple[Path, Path]:
    level, program = folder / f"level.{case['format']}", folder / "program.robot"
    level.write_text(case["level"])
    program.write_text(case["program"])
    return level, program


def ganak_count(dimacs: str) -> int:
    lines = [line.split() for line in dimacs.splitlines()]
    clauses = [[int(word) for word in words[:-1]] for words in lines if words[0] not in ("c", "p")]
    counter = pyganak.Counter()
    counter.new_vars(next(int(words[2]) for words in lines if words[0] == "p"))
    counter.add_clauses(clauses)
    shown = next([int(word) for word in words[3:-1]] for words in lines if words[:3] == ["c", "p", "show"])
    counter.set_sampling_set(shown)
    return int(counter.count())


def is_verified(cnf: Path, drat: Path) -> bool:
    return "s VERIFIED" in run("rate", cnf, drat, codes=(0, 1)).stdout


def check_case(novikov: str, case: Case, folder: Path, tally: Counter[str]) -> None:
    inputs = write_inputs(case, folder)
    formula, model = folder / "all.cnf", folder / "model.txt"
    for condition, expected in (([], case["timelines"]), (["--where", "win"], case["winning"])):
        run(novikov, "export", *inputs, *condition, "--output", formula)
        solved = run("cadical", "-q", formula, codes=(SATISFIABLE if expected else UNSATISFIABLE,))
        tally["cadical verdicts"] += 1
        if expected:
            model.write_text(solved.stdout)
            timeline = json.loads(run(novikov, "import", *inputs, *condition, "--model", model, "--json").stdout)
            assert timeline["won"] or not (condition or case["verdict"] == "win"), case
            tally["cadical models"] += 1
        assert ganak_count(formula.read_text()) == expected, case
        tally["Ganak counts"] += 1
    proof = json.loads(run(novikov, "prove", *inputs, "--output", folder / "proof", "--json", codes=(0, 1)).stdout)
    assert proof["verdict"] == case["verdict"], case
    if case["verdict"] != "lose":
        assert is_verified(Path(proof["cnf"]), Path(proof["drat"])), case
        tally["rate proofs"] += 1


def check_tampering(novikov: str, folder: Path, tally: Counter[str]) -> None:
    run(novikov, "prove", *write_inputs(hard_win(40), folder), "--output", folder / "hard")
    cnf, drat = folder / "hard.cnf", folder / "hard.drat"
    assert is_verified(cnf, drat)
    lemmas = [line for line in drat.read_text().splitlines() if not line.startswith("d")]
    assert len(lemmas) > 20, "the proof is too easy to be worth tampering with"
    drat.write_text("\n".join(lemmas[:3] + lemmas[-1:]) + "\n")
    assert not is_verified(cnf, drat), "rate accepted a proof with most of its lemmas cut out"
    tally["tampered proofs rejected"] += 1


def main(novikov: str) -> None:
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for case in conformance_cases():
            check_case(novikov, case, Path(folder), tally)
        check_tampering(novikov, Path(folder), tally)
    assert len(tally) == 5, tally
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    print(f"outside: {tally.total()} passed, 0 failed")


if __name__ == "__main__":
    main(sys.argv[1])
