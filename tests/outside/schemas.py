"""schemas.py NOVIKOV: has a JSON Schema validator hold real inputs and outputs to the published schemas."""

import json
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from jsonschema import Draft202012Validator

ROOT = Path(__file__).resolve().parents[2]
SCHEMAS = {path.stem: json.loads(path.read_text()) for path in (ROOT / "docs/schemas").glob("*.json")}
VALIDATORS = {name: Draft202012Validator(schema) for name, schema in SCHEMAS.items()}
checked = Counter()


def validate(name, value):
    VALIDATORS[name].validate(value)
    checked[name] += 1


def prints(name, *arguments, codes=(0, 1)):
    done = subprocess.run([sys.argv[1], *arguments, "--json"], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode in codes, f"{arguments}: {done.stderr}"
    for line in done.stdout.splitlines():
        value = json.loads(line)
        assert value["format"] in ((1, 2) if name in ("level", "timeline", "timelines") else (1,))
        validate(name, value)
        assert not VALIDATORS[name].is_valid(value | {"format": 3})


def play(level):
    door = [{"fact": {"fact": "signal", "signal": 2, "tick": 1}, "value": True}]
    requests = [{"preview": "south"}, {"act": "south", "assume": door}, {"act": "rewind"}, {"undo": 9}, {"undo": 1}]
    requests += [{"id": "a", "redo": 1, "tiles": True}, {"id": 2, "redo": 9}]
    requests += [{"hint": {"debts": True}, "check": True, "explain": "fd;", "timeout": limit} for limit in (0, 2)]
    requests.append({"world": True, "positions": 0.5, "recording": True, "save": True})
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    command = [sys.argv[1], "play", level, "--json"]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, timeout=120, check=True)
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    for reply in replies:
        validate("play", reply)
    validate("game", replies[-1]["save"])
    for request in [*requests, {"load": replies[-1]["save"]}, {"replay": replies[-1]["recording"]}]:
        validate("play-request", request)
    assert replies[-1]["debts"] and not VALIDATORS["play-request"].is_valid({"act": "jump"})


def kit(scratch):
    def lines(*arguments):
        done = subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True, timeout=120, check=False)
        return [json.loads(line) for line in done.stdout.splitlines()]

    for case in lines("cases", "--count", "20"):
        validate("cases", case)
        validate("test-answer", {key: case[key] for key in ("verdict", "timelines", "winning", "runs")})
    assert not VALIDATORS["test-answer"].is_valid({"verdict": "draw"})
    engine = """while read -r case; do printf '%s\\n' "$case" >>"$0"; echo '{"verdict": "win"}'; done"""
    (outcome,) = lines("test", "--json", "--", "sh", "-c", engine, scratch / "questions")
    validate("test", outcome)
    for line in (scratch / "questions").read_text().splitlines():
        validate("test-question", json.loads(line))


def main(scratch):
    for schema in SCHEMAS.values():
        Draft202012Validator.check_schema(schema)
    levels, stored = ROOT / "levels", ROOT / "tests/data"
    for path in [*levels.glob("*.toml"), *stored.glob("format-*/level.toml")]:
        validate("level", tomllib.loads(path.read_text()))
    for path in [*levels.glob("recordings/*.json"), *stored.glob("format-*/recording.json")]:
        validate("recording", json.loads(path.read_text()))
    for line in "".join(path.read_text() for path in stored.glob("format-*/timelines.jsonl")).splitlines():
        validate("timeline", json.loads(line))
        validate("library", {"holds": True, "timeline": json.loads(line)})
    assert not VALIDATORS["level"].is_valid({"map": "$R:1", "rewind": 1})
    assert not VALIDATORS["recording"].is_valid({"tick_length": 1, "actions": [{"time": 0, "action": "jump"}]})

    newcomb, programs = levels / "newcomb.toml", sorted(levels.glob("programs/*"))
    cases = [[path] for path in levels.glob("*.toml")] + [[newcomb, program] for program in programs]
    cases += [[levels / "double-take.toml", recording] for recording in levels.glob("recordings/*")]
    for case in cases:
        prints("check", "check", *case, "--witness")
        prints("query", "query", *case, "--always", "win")
        prints("timeline", "sample", *case)
        prints("prove", "prove", *case, "--output", scratch / "proof")
        prints("verify", "verify", *case, "--evidence", scratch / "proof", codes=(0,))
        prints("chance", "chance", *case, "--of", "win")
        prints("best", "best", *case, "--most", "win, crash")
        for command in "count", "timelines", "consequences", "export", "explain":
            prints(command, command, *case)
    prints("check-folder", "check", levels)
    (scratch / "bad.csv").write_text("$R:3,?")
    prints("check-folder", "check", scratch, codes=(2,))
    prints("check-folder", "check", levels, "--timeout", "0", codes=(3,))
    for kind in "--marginals", "--by", "--distinct":
        prints("table", "table", newcomb, kind, "win, crash")
    prints("timelines", "timelines", newcomb, "--distinct", "win, crash")
    prints("prove", "prove", newcomb, "--where", "win", "--always", "!crash", "--output", scratch / "proof")
    prints("level", "convert", newcomb)
    prints("why", "explain", newcomb, "--why", "door:2,2@2")
    prints("mend", "mend", newcomb)
    prints("mend", "mend", newcomb, levels / "programs/newcomb-no-branch.robot", "--edits", "1")
    prints("explain", "explain", newcomb, "--mend")
    prints("view", "view", newcomb, "--output", scratch / "page.html")
    prints("fmt", "fmt", *programs[:1])
    (scratch / "walled.csv").write_text("$R:3,#,@")
    for level in newcomb, scratch / "walled.csv":
        prints("solve", "solve", level)
        prints("shortcuts", "shortcuts", level)
    (scratch / "audited").mkdir()
    (scratch / "audited/slow.toml").write_text("deadline = 9\nmap = '$R:5 @ .'\nsolution = 'sleep; fd;'")
    (scratch / "audited/broken.csv").write_text("?")
    prints("shortcuts", "shortcuts", scratch / "audited", codes=(2,))
    for level in levels / "two-hands-keys.toml", scratch / "walled.csv":
        prints("keys", "solve", level, "--keys", "--debts")
    play(levels / "two-hands-keys.toml")
    kit(scratch)
    assert set(checked) == set(SCHEMAS), f"nothing was held to {set(SCHEMAS) - set(checked)}"
    print(f"{checked.total()} values fit the {len(SCHEMAS)} schemas")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
