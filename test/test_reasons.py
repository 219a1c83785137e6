import ast
from pathlib import Path

import tutee

SOURCE = Path(tutee.__file__).parent
PREFIXES = {"BadInput": "", "CannotDo": "", "Unknown": "unknown_"}
PUT_TOGETHER = {"driver_lost", "node_lost"}


def test_the_listed_reasons_are_those_that_the_code_gives(cli):
    files = [file for file in SOURCE.rglob("*.py") if file != SOURCE / "reasons.py"]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    raised = {
        PREFIXES[node.func.id] + node.args[0].value
        for node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in PREFIXES
        if isinstance(node.args[0], ast.Constant)
    }
    listed = cli("reasons")["reasons"].keys()
    assert raised - listed == set()
    words = {node.value for node in nodes if isinstance(node, ast.Constant)} | PUT_TOGETHER
    assert {one for one in listed - words if one.removeprefix("unknown_") not in words} == set()
