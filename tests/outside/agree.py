"""agree.py NOVIKOV: has outside tools check what the command exports.

CaDiCaL, CryptoMiniSat and MiniSat read the formulas, and what they print is read back. Ganak counts and weighs the models.
drat-trim and rate check the proofs.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import pyganak

DATA = Path(__file__).resolve().parent.parent / "data"
SATISFIABLE, UNSATISFIABLE = 10, 20
MOST_LISTED = 20
CHECKERS = ["drat-trim", "rate"]
Case = dict[str, Any]


def run(*command: str | Path, codes: tuple[int, ...] = (0,)) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode in codes, f"{command} exited {done.returncode}: {done.stdout[-500:]}{done.stderr}"
    return done


def conformance_cases() -> Iterator[Case]:
    """Every paradox, and a spread of the other cases that have several timelines or only one."""
    for kind in "maze", "medium", "moves", "rewind":
        for number, line in enumerate((DATA / f"{kind}.jsonl").read_text().splitlines()):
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


def liar(doors: int) -> Case:
    """Each door is read late and, if it is open, opens the next one in the past. One is inverted: a paradox."""
    columns = [("0", f"$R:{13 * doors + 1}", "0")]
    for door in range(doors):
        columns += [("0", ">:100", "0"), (f"{'[' if door else ']'}:{door}", "", "0"), ("0", ">:0", "0")]
        columns += [("0", "", f"+:{(door + 1) % doors}")]
    rows = zip(*columns, ("0", "@", "0"), strict=True)
    stage = "fd;fd;lt;look;rt;fd;fd;ifOpen{rt;fd;rt;rt;fd;rt;}ifClosed{repeat(6){slp;}}"
    return {"format": "csv", "level": "\n".join(map(",".join, rows)), "program": f"repeat({doors}){{{stage}}}fd;"}


def write_inputs(case: Case, folder: Path) -> tuple[Path, Path]:
    level, program = folder / f"level.{case['format']}", folder / "program.robot"
    level.write_text(case["level"])
    program.write_text(case["program"])
    return level, program


def ganak_count(dimacs: str) -> float:
    """Ganak's Python package reads no files. Like its command, this takes `c ind` for a projection, and allows one."""
    lines = [line.split() for line in dimacs.splitlines()]
    clauses = [[int(word) for word in words[:-1]] for words in lines if words[0] not in ("c", "p")]
    is_weighted = ["c", "t", "pwmc"] in lines
    counter = pyganak.WeightedCounter() if is_weighted else pyganak.Counter()
    counter.new_vars(next(int(words[2]) for words in lines if words[0] == "p"))
    counter.add_clauses(clauses)
    (shown,) = (words for words in lines if words[:3] == ["c", "p", "show"] or words[:2] == ["c", "ind"])
    counter.set_sampling_set([int(word) for word in shown[3:-1]])
    for literal, weight, end in (words[3:] for words in lines if words[:3] == ["c", "p", "weight"]):
        assert end == "0" and literal.lstrip("-") in shown
        counter.set_lit_weight(int(literal), float(Fraction(weight)))
    return counter.count()


def verified_by(cnf: Path, drat: Path) -> list[str]:
    return [checker for checker in CHECKERS if "s VERIFIED" in run(checker, cnf, drat, codes=(0, 1)).stdout]


def solvers_on(formula: Path, models: int) -> Iterator[tuple[str, str, int]]:
    """Each solver, with all that it prints and how many models that should hold."""
    code = (SATISFIABLE if models else UNSATISFIABLE,)
    yield "CaDiCaL", run("cadical", formula, codes=code).stdout, min(models, 1)
    yield "MiniSat", run("minisat", formula, "/dev/stdout", codes=code).stdout, min(models, 1)
    listing = run("cryptominisat5", "--maxsol", str(MOST_LISTED), formula, codes=(SATISFIABLE, UNSATISFIABLE))
    yield "CryptoMiniSat", listing.stdout, min(models, MOST_LISTED)


def check_case(novikov: str, case: Case, folder: Path, tally: Counter[str]) -> None:
    inputs = write_inputs(case, folder)
    formula, model = folder / "all.cnf", folder / "model.txt"
    for condition, expected in (([], case["timelines"]), (["--where", "win"], case["winning"])):
        run(novikov, "export", *inputs, *condition, "--output", formula)
        for solver, output, models in solvers_on(formula, expected):
            model.write_text(output)
            read = run(novikov, "import", *inputs, *condition, "--model", model, "--json", codes=(0 if models else 2,))
            assert models or "unsatisfiable" in read.stderr, (solver, case, read.stderr)
            timelines = read.stdout.splitlines()
            assert len(timelines) == len(set(timelines)) == models, (solver, case)
            assert all(json.loads(line)["won"] for line in timelines) or not (condition or case["verdict"] == "win"), case
            tally[f"{solver} answers"] += 1
        assert ganak_count(formula.read_text()) == expected, case
        tally["Ganak counts"] += 1
    proof = json.loads(run(novikov, "prove", *inputs, "--output", folder / "proof", "--json", codes=(0, 1)).stdout)
    assert proof["verdict"] == case["verdict"], case
    if case["verdict"] != "lose":
        assert verified_by(Path(proof["cnf"]), Path(proof["drat"])) == CHECKERS, case
        tally["proofs"] += 1


def check_tampering(novikov: str, folder: Path, tally: Counter[str]) -> None:
    run(novikov, "prove", *write_inputs(hard_win(40), folder), "--output", folder / "hard")
    cnf, drat = folder / "hard.cnf", folder / "hard.drat"
    assert verified_by(cnf, drat) == CHECKERS
    lemmas = [line for line in drat.read_text().splitlines() if not line.startswith("d")]
    assert len(lemmas) > 20, "the proof is too easy to be worth tampering with"
    drat.write_text("\n".join(lemmas[:3] + lemmas[-1:]) + "\n")
    assert not verified_by(cnf, drat), "a proof passed with most of its lemmas cut out"
    tally["tampered proofs rejected"] += 1


def check_large_proof(novikov: str, folder: Path, tally: Counter[str]) -> None:
    """A comment that listed its inputs would be too long for drat-trim."""
    run(novikov, "prove", *write_inputs(liar(13_000), folder), "--output", folder / "large", codes=(1,))
    assert verified_by(folder / "large.cnf", folder / "large.drat") == CHECKERS
    tally["proofs"] += 1


def check_header_in_a_comment(novikov: str, folder: Path, tally: Counter[str]) -> None:
    """drat-trim takes the first `cnf N M` of a file for its header, even in a comment."""
    case = liar(2)
    case["program"] = "// p cnf 1 1 from my paper\n" + case["program"]
    run(novikov, "prove", *write_inputs(case, folder), "--output", folder / "comment", codes=(1,))
    assert verified_by(folder / "comment.cnf", folder / "comment.drat") == CHECKERS
    tally["proofs"] += 1


def check_answers_without_a_model(novikov: str, folder: Path, tally: Counter[str]) -> None:
    inputs = write_inputs(hard_win(40), folder)
    formula, output = folder / "lost.cnf", folder / "output.txt"
    for condition, solver, message in (
        ("win", ["minisat"], "did not print it"),
        ("win", ["cadical", "-n"], "did not print it"),
        ("!win", ["cryptominisat5", "--maxconfl", "1"], "gave up"),
        ("!win", ["cadical", "-c", "1"], "gave up"),
    ):
        run(novikov, "export", *inputs, "--where", condition, "--output", formula)
        output.write_text(run(*solver, formula, codes=(0, SATISFIABLE, 15)).stdout)
        refusal = run(novikov, "import", *inputs, "--where", condition, "--model", output, codes=(2,)).stderr
        assert message in refusal, (solver, refusal)
        tally["answers without a model"] += 1


def check_weights(novikov: str, folder: Path, tally: Counter[str]) -> None:
    """A robot that crashes early meets fewer bits. One that passes both may also open a door for itself in the past."""
    case = {"format": "csv", "level": "$R:9,|:0:--:++,|:1:++:--,[:0,>:-5,+:0,@", "program": "repeat(6){fd;}"}
    inputs = write_inputs(case, folder)
    for coins, one, other in (([], 1 / 2, 1 / 2), (["--bit", "0=1/3", "--bit", "1=1e-5"], 1 / 3, 1e-5)):
        whole = ganak_count(run(novikov, "export", *inputs, "--weighted", *coins).stdout)
        assert math.isclose(whole, 1 + (1 - one) * other), (coins, whole)
        for query in "win", "bit(1) = 0", "crash & bit(0) = 0":
            part = ganak_count(run(novikov, "export", *inputs, "--weighted", *coins, "--where", query).stdout)
            chance = json.loads(run(novikov, "chance", *inputs, *coins, "--of", query, "--json").stdout)["chance"]
            assert part > 0 and math.isclose(part / whole, Fraction(chance)), (coins, query, part, whole, chance)
            tally["Ganak weights"] += 1


def main(novikov: str) -> None:
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for case in conformance_cases():
            check_case(novikov, case, Path(folder), tally)
        check_weights(novikov, Path(folder), tally)
        check_tampering(novikov, Path(folder), tally)
        check_large_proof(novikov, Path(folder), tally)
        check_header_in_a_comment(novikov, Path(folder), tally)
        check_answers_without_a_model(novikov, Path(folder), tally)
    assert len(tally) == 8, tally
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    print(f"outside: {tally.total()} passed, 0 failed")


if __name__ == "__main__":
    main(sys.argv[1])
