import graphlib
import re
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
from packaging.utils import canonicalize_name


def test_no_files_import_one_another_in_a_circle():
    graph = grimp.build_graph("tutee", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def test_every_import_is_declared():
    project = (Path(__file__).parents[1] / "pyproject.toml").read_text()
    declared = {canonicalize_name(name) for name in re.findall(r'"([\w.-]+)[";<>=]', project)}
    graph = grimp.build_graph("tutee", include_external_packages=True, cache_dir=None)
    providers = packages_distributions()
    # What no wheel here provides is the standard library's, or comes with ROS or Isaac Gym.
    undeclared = [
        name
        for name in graph.modules & providers.keys() - {"tutee"}
        if not declared & set(map(canonicalize_name, providers[name]))
    ]
    assert undeclared == []


def test_the_agent_and_the_reader_of_clouds_load_no_parser_and_no_scipy():
    code = "import sys, tutee.agent.agent, tutee.formats.clouds; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"lark", "pydantic", "scipy"} & set(loaded)
