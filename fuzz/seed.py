"""Fills fuzz/corpus with the project's own levels, programs and conformance cases."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
QUERIES = [
    "win | crash -> !bit(0) = 1",
    "exists t in -5..20: signal(0, t) & !open(2, 1, t + 1)",
    "forall t in 0..9: selves(t) >= 2 | box(1, 1, t - 1)",
    "visits(2, 1) & runs(1) | at(1, 1, 3)",
]


def save(target: str, texts: list[str]) -> None:
    folder = ROOT / "fuzz" / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"seed-{number}").write_text(text)


def main() -> None:
    files = sorted((ROOT / "tests" / "data").glob("*.jsonl"))
    every_case = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    cases = [case for number, case in enumerate(every_case) if " " in case["name"] or number % 10 == 0]
    shipped = [file.read_text() for file in sorted((ROOT / "levels").rglob("*.*")) if file.suffix != ".md"]
    save("readers", QUERIES + shipped + [case[part] for case in cases[::3] for part in ("level", "program")])
    level = (ROOT / "levels" / "double-take.toml").read_text()
    recorded = [f"{level}===={file.read_text()}" for file in sorted((ROOT / "levels" / "recordings").glob("*.json"))]
    asked = ["====".join((case["level"], case["program"], QUERIES[at % 4])) for at, case in enumerate(cases)]
    save("pipeline", recorded + asked)


if __name__ == "__main__":
    main()
