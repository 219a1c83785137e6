import shutil
from contextlib import ExitStack

import pytest
from web_pages import TABLE, Served, launched_chromium, visiting

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.formats.scene_file import SceneFile
from tutee.web.page_state import PageState
from tutee.web.server import serving


@pytest.fixture(scope="session")
def near_memory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("near")
    agent = Agent(folder)
    agent.teach_concept("near", "builtin:near", queries=30)
    agent.memory.close()
    return folder


@pytest.fixture
def knows_near(near_memory, own_memory):
    shutil.copytree(near_memory, own_memory)


@pytest.fixture
def serve(own_memory):
    """Starts the page on a cell; by default a simulated table, which runs as fast as it can."""
    with ExitStack() as stack:

        def start(cell="sim", objects=TABLE):
            if cell == "sim":
                cell = open_sim(SceneFile.model_validate({"objects": objects}))
            page_state = PageState(Agent(own_memory), cell)
            return Served(
                stack.enter_context(serving(page_state)), page_state, cell, Agent(own_memory)
            )

        yield start


@pytest.fixture(scope="session")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture
def visit(chromium):
    with visiting(chromium) as open_page:
        yield open_page
