"""Each page goes on from the tutorial. What cannot run here is checked against what it calls."""

import ast
import re
import shlex
import shutil
import subprocess
from importlib.util import find_spec
from inspect import signature
from itertools import takewhile
from pathlib import Path

import click
import pytest
from manual import PAGES, ROOT, blocks, prose, run_page
from ruamel.yaml import YAML

import tutee
from tutee.cli import main as front
from tutee.cli.reply import Command

TUTORIAL = ROOT / "docs/tutorial.md"


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    shutil.copytree(ROOT / "examples", folder / "examples")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(folder)
        monkeypatch.setenv("TUTEE_MEMORY", str(folder / "unused"))
        return folder, run_page(TUTORIAL, monkeypatch)


def test_the_tutorial_does_what_it_says(tutorial):
    def replies(command):
        return [reply for reply in tutorial[1] if command in reply["line"]]

    assert {one["category"] for one in replies("look")[-1]["objects"]} == {"mug", "can", "bowl"}
    assert [reply["holds"] for reply in replies("concept ask")] == [False, True]
    assert [len(reply.get("done", [])) for reply in replies("task do")] == [1, 0, 1]
    imported = {name for _, name in replies("import")[0]["imported"]}
    assert imported == {"serve", "near", "can", "bowl"}


@each([page for page in PAGES if page != TUTORIAL and any(one.runs for one in blocks(page))])
def test_the_examples_run(page, tutorial, tmp_path, monkeypatch):
    shutil.copytree(tutorial[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("TUTEE_MEMORY", str(tmp_path / "tutee-output/tutorial"))
    run_page(page, monkeypatch)


@each(PAGES)
def test_the_other_examples_are_well_formed(page, monkeypatch):
    monkeypatch.setattr(Command, "invoke", lambda *_: None)
    monkeypatch.setattr(click.Path, "convert", lambda _, value, *__: Path(value))
    monkeypatch.setenv("TUTEE_RENDERER", "cpu")  # so that it is restored
    checks = {"sh": check_shell, "python": check_python, "text": lambda _: None}
    checks |= dict.fromkeys(("yaml", "json"), lambda block: YAML(typ="safe").load(block.text))
    for block in blocks(page):
        assert block.language in checks, f"Name the language of:\n{block.text}"
        if not block.runs:
            checks[block.language](block)


@each(PAGES)
def test_the_prose_names_real_commands_and_options(page):
    for quoted in re.findall(r"`tutee ([^`]*)`", prose(page)):
        command, options = front.tutee, {"--help"}
        for word in ["", *quoted.split()]:
            if isinstance(command, click.Group) and re.fullmatch("[a-z]+", word):
                command = command.get_command(click.Context(command), word)
                assert command, quoted
            options |= {name for option in command.params for name in option.opts}
        assert set(re.findall(r"--[a-z-]+", quoted)) <= options, quoted


@each(PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


@each(PAGES)
def test_the_prose_names_real_source_files(page):
    for path in re.findall(r"`(\w+/[\w/]+\.py)`", prose(page)):
        assert (ROOT / "src/tutee" / path).exists() or (ROOT / path).exists(), path


def test_the_listed_verbs_are_the_agents():
    table = prose(ROOT / "docs/python.md").split("Verbs of `Agent`")[1]
    firsts = " ".join(re.findall(r"^\| (.*?) \|", table, re.MULTILINE))
    verbs = re.findall(r"`(\w+)[`(]", firsts + table.split("Also public")[1])
    assert verbs and [verb for verb in verbs if not hasattr(tutee.Agent, verb)] == []


def test_the_reference_has_every_public_name_with_its_real_arguments():
    page, agent = prose(ROOT / "docs/python.md"), tutee.Agent("memory")
    assert [name for name in tutee.__all__ if not re.search(rf"[`.]{name}\b", page)] == []
    for name, arguments in re.findall(r"`(\w+)\(([^`]*)\)`", page):
        if called := getattr(tutee, name, None) or getattr(agent, name, None):
            assert set(re.findall(r"(\w+)=", arguments)) <= set(signature(called).parameters), name


def check_shell(block):
    subprocess.run(["bash", "-n"], input=block.text, text=True, check=True)
    for line in block.lines:
        words = shlex.split(line, comments=True)
        if "tutee" in words[:-1] and words[0] != "cd":
            given = takewhile(lambda word: word not in "|>&", words[words.index("tutee") + 1 :])
            assert front.main(list(given)) == 0, line
        elif "make" in words:
            target = words[words.index("make") + 1]
            assert f"\n{target}:" in (ROOT / "Makefile").read_text(), line
        elif words[:2] == ["python", "-m"]:
            assert find_spec(words[2]), line
        elif words[:3] == ["ros2", "launch", "tutee_ros"]:
            declared = "".join(
                (ROOT / "launch" / one).read_text() for one in (words[3], "stack.py")
            )
            assert all(f'"{word.split(":=")[0]}":' in declared for word in words[4:]), line
        elif call := re.search(r'tutee_ros/(srv|action)/(\w+) *(?:"(.*)")?', line):
            kind, name, values = call.groups()
            request = (ROOT / kind / f"{name}.{kind}").read_text().split("---")[0]
            fields = re.findall(r"^[^#\s]+ +(\w+)", request, re.MULTILINE)
            assert set(YAML(typ="safe").load(values or "{}")) <= set(fields), line


def check_python(block):
    owners = {"tutee": tutee, "agent": tutee.Agent("memory")}
    for node in ast.walk(ast.parse(block.text)):
        if isinstance(node, ast.ImportFrom):
            assert find_spec(node.module), node.module
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in owners:
            assert hasattr(owners[node.value.id], node.attr), node.attr
