"""`tutee serve`, and a single lesson on the page for `tutee concept teach`."""

from __future__ import annotations

import os
import signal
import sys
import time
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from tutee.cli.reply import Command, Reply, open_agent, open_stack, progress, uses_ros
from tutee.cli.source import with_source
from tutee.errors import CannotDo

if TYPE_CHECKING:
    from tutee.agent.agent import Agent
    from tutee.agent.cell import Cell
    from tutee.concepts.concept import Concept
    from tutee.concepts.lesson import Lesson
    from tutee.web.page_state import PageState

_LAST_WORD = 1.0  # seconds for the page to hear that its lesson is over


def has_browser() -> bool:
    """Whether a person sits at this terminal, with a screen. A text browser would not do."""
    screen = sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    return screen and sys.stdin.isatty() and sys.stderr.isatty()


def teach_on_page(agent: Agent, lesson: Lesson) -> Concept | None:
    """None if no browser opens."""
    from tutee.web.page_state import PageState
    from tutee.web.server import serving

    page_state = PageState(agent, None)
    page_state.lessons.open(lesson)
    with serving(page_state) as page:
        progress(f"Opening the lesson in your browser: {page.url}")
        if not webbrowser.open(page.launch_url):
            progress("No browser opened, so the lesson is held here.")
            return None
        while page_state.lessons.lesson:
            time.sleep(0.1)
        time.sleep(_LAST_WORD)
    if page_state.lessons.taught is None:
        raise CannotDo("interrupted", "Your answers are kept: repeat the command to go on.")
    return page_state.lessons.taught


@click.command(cls=Command)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@with_source
def serve(cell: Cell, port: int, no_browser: bool) -> Reply:
    """Open the teaching page, until Ctrl-C."""
    from tutee.web.pace import keep_real_time
    from tutee.web.page_state import PageState
    from tutee.web.server import serving

    page_state = PageState(agent := open_agent(), cell)
    if cell.simulation:
        keep_real_time(cell.simulation.world)
    if uses_ros():
        _join_stack(page_state)
        open_stack().cell.executor.progress = agent.progress
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with serving(page_state, port) as page, suppress(KeyboardInterrupt):
        reply = Reply(page.url, {"url": page.url})
        click.get_current_context().obj.succeed(reply)
        progress("Whoever has this address can move the arm. Ctrl-C ends the page.")
        if has_browser() and not no_browser:
            webbrowser.open(page.launch_url)
        while True:
            time.sleep(1)
    return reply


def _join_stack(page_state: PageState) -> None:
    stack = open_stack()
    page_state.stop_others = stack.stop
    page_state.motion.recover_arm = lambda: stack.command("recover")
    stack.cell.rig.ask = lambda question: page_state.gate.ask(
        "Move the arm?", [page_state.table.words.say(question.details["intent"])]
    )


COMMANDS = [serve]
