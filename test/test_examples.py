import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
LAST_WORDS = {
    "01": "The next day, the mug is at",
    "02": "Refused (does_not_fit)",
    "03": "handy for the blue one? False",
    "04": "The goal holds.",
    "05": "on the brown object",
}


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("[0-9]*.py")), ids=lambda path: path.stem)
def test_a_numbered_example_runs(script, capsys):
    Path("examples").symlink_to(EXAMPLES)
    runpy.run_path(str(script))
    assert LAST_WORDS[script.name[:2]] in capsys.readouterr().out.splitlines()[-1]
