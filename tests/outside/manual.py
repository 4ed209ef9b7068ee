"""manual.py FOLDER: runs the examples of the README and the manual, and follows their links.

`.ci/packages` prepares FOLDER: a crate and an npm project that depend on novikov, with the command and the
installed Python package on the PATH. The blocks of one language on one page run as one program.
"""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = Path(sys.argv[1])
PAGES = [ROOT / "README.md", ROOT / "levels/README.md", *sorted(ROOT.glob("docs/*.md"))]
# Commands that build, install or serve are run by the rest of CI.
BUILDS = re.compile(r"(cargo|pip|npm|maturin|\.ci/|python3 fuzz|NOVIKOV_)")
ran = Counter()


def run(command, codes=(0,)):
    shell = ["bash", "-c", command]
    done = subprocess.run(shell, cwd=FOLDER, input="", capture_output=True, text=True, check=False)
    assert done.returncode in codes, f"`{command}` exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr}"
    return done.stdout


def run_shell(block):
    for line in block.splitlines():
        if line and not BUILDS.match(line):
            # 1 is the answer "no", and 10 a SAT solver's "satisfiable".
            run(line, (0, 1) if line.startswith("novikov") else (0, 10))
            ran["commands"] += 1


def run_console(block):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        printed = run(command, (0, 1))
        assert printed.startswith(shown), f"`{command}` prints:\n{printed}"
        ran["commands"] += 1


def run_program(language, source):
    if language == "rust":
        tests = "#[test]" in source
        main = f"fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{source}\nOk(())\n}}"
        (FOLDER / "src/main.rs").write_text(f"{source}\nfn main() {{}}" if tests else main)
        run("cargo test --quiet --features novikov/proptest" if tests else "cargo run --quiet")
    else:
        name, command = {"python": ("page.py", "python3"), "js": ("page.mjs", "node")}[language]
        (FOLDER / name).write_text(source)
        run(f"{command} {name}")
    ran[f"{language} pages"] += 1


def follow_links(page, prose):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors, f"{page.name} links to {path}#{anchor}"
        ran["links"] += 1


shutil.copytree(ROOT / "levels", FOLDER / "levels")
(FOLDER / "maze.csv").write_text("$R:9,,@\n")
(FOLDER / "mine.robot").write_text("fd;\n")
for page in PAGES:
    text, fence = page.read_text(), re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
    blocks = fence.findall(text)
    follow_links(page, fence.sub("", text))
    for language, block in blocks:
        if runner := {"sh": run_shell, "console": run_console}.get(language):
            runner(block)
    for language in "rust", "python", "js":
        if source := "\n".join(block for kind, block in blocks if kind == language):
            run_program(language, source)
print(", ".join(f"{count} {kind}" for kind, count in ran.items()))
