import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.fixture(autouse=True)
def examples(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")


def test_the_tutorial_does_what_it_says(cli):
    lines = "".join(blocks("tutorial.md", "sh")).replace("\\\n", "").splitlines()
    replies = [cli(*shlex.split(line)[1:]) for line in lines]
    assert {each["category"] for each in replies[4]["objects"]} == {"mug", "can", "bowl"}
    assert [reply["holds"] for reply in replies if "holds" in reply] == [False, True]
    assert {name for _, name in replies[-1]["imported"]} >= {"serve", "near", "can", "bowl"}


@pytest.mark.parametrize("page", ["python.md", "concepts.md"])
def test_the_python_example_runs(page):
    (example,) = blocks(page, "python")
    assert "assert" in example
    exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
