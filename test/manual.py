"""Reading the manual's pages, and running their examples as a reader would."""

import io
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from tutee.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
_FENCED = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
# A test must not install anything, wait for Ctrl-C, or reach a stack that may drive an arm.
_NOT_IN_A_TEST = re.compile(
    r"^[^#\n]*(pip |make |docker |ros2 |--ros\b|--robot |tutee\.ros"
    r"|(?<![.\w])tutee (serve|up|stop|recover|home|release)\b)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    runs: bool

    @property
    def lines(self):
        joined = self.text.replace("\\\n", "").splitlines()
        return [line for line in joined if shlex.split(line, comments=True)]


def blocks(page):
    """`sh` and `python` blocks run, unless their fence adds `not-run`."""
    return [
        Block(fence.removesuffix(" not-run"), text, fence in ("sh", "python"))
        for fence, text in _FENCED.findall(page.read_text())
    ]


def prose(page):
    return _FENCED.sub("", page.read_text())


def run_page(page, monkeypatch):
    """In the present folder. Returns each `tutee` command's reply, with its line."""
    replies, names = [], {}
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for block in blocks(page):
        assert not (block.runs and _NOT_IN_A_TEST.search(block.text)), f"Add not-run: {block.text}"
        if block.runs and block.language == "python":
            exec(compile(block.text, page.name, "exec"), names)
        elif block.runs:
            replies += filter(None, [_run_line(line, monkeypatch) for line in block.lines])
    return replies


def _run_line(line, monkeypatch):
    """`tutee` runs in this process, which spares each command its imports."""
    monkeypatch.setenv("PWD", str(Path.cwd()))
    program, *words = shlex.split(os.path.expandvars(line), comments=True)
    if program == "cd":
        monkeypatch.chdir(*words)
    elif program == "export":
        for word in words:
            monkeypatch.setenv(*word.split("=", 1))
    elif program != "tutee" or {">", "|"} & set(words):
        subprocess.run(["bash", "-o", "pipefail", "-c", line], check=True)
    else:
        with redirect_stdout(io.StringIO()) as printed:
            main([*words, "--json"])
        reply = json.loads(printed.getvalue())
        expected = re.search(r"# fails with (\w+)", line)
        assert reply.get("reason") == (expected and expected[1]), f"{line}\n{reply['message']}"
        return {**reply, "line": line}
    return None
