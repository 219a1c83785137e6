import shutil
from contextlib import ExitStack

import pytest
from web_pages import TABLE, Served

from tutee.agent.agent import Agent
from tutee.agent.cell import open_sim
from tutee.formats.scene_file import SceneFile
from tutee.web.page_state import PageState
from tutee.web.server import serving

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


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

        def start(cell="sim"):
            if cell == "sim":
                cell = open_sim(SceneFile.model_validate({"objects": TABLE}))
            page_state = PageState(Agent(own_memory), cell)
            return Served(
                stack.enter_context(serving(page_state)), page_state, cell, Agent(own_memory)
            )

        yield start


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium")
    if program is None:
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=180_000)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu", *_OFFLINE])


@pytest.fixture
def visit(chromium):
    """Opens an address. The test fails on any script error, and on any request to another host."""
    context = chromium.new_context(viewport={"width": 1100, "height": 720})
    context.set_default_timeout(180_000)
    faults = []

    def open_page(url):
        page, root = context.new_page(), url.partition("?")[0]
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(root) or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert not faults
