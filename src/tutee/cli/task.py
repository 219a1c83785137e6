"""`tutee task`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutee.cli.reply import Group, Reply, open_agent, open_memory, progress
from tutee.cli.source import with_moving_source
from tutee.cli.task_goal import ask_line, goal, taught_reply, watch
from tutee.cli.words import OBJECT_HELP
from tutee.errors import BadInput, TuteeError

if TYPE_CHECKING:
    from tutee.agent.agent import Agent
    from tutee.agent.cell import Cell
    from tutee.agent.task_mapping import Transfer
    from tutee.agent.tasks import ShownTask, Tasks

_FILE = click.Path(path_type=Path)
_objects = click.argument("arguments", metavar="[OBJECT]...", nargs=-1)
_traits = click.option("--traits", type=_FILE, help="A file of affordances and properties.")


@click.group(cls=Group)
def task() -> None:
    """Show a task once, and have it done in new situations."""


@task.command(epilog=OBJECT_HELP)
@click.argument("name")
@_objects
@click.option("--step", "steps", multiple=True, help='Such as "place cup near tray". Else it asks.')
@click.option("--plan-only", is_flag=True, help="Plan each step from the table as it is now.")
@_traits
@with_moving_source
def teach(
    cell: Cell,
    name: str,
    arguments: tuple[str, ...],
    steps: tuple[str, ...],
    plan_only: bool,
    traits: Path | None,
) -> Reply:
    """Do the steps, and learn the task. OBJECTs are those that `task do` may be given."""
    agent = open_agent()
    if steps and (plan_only or cell.arm is None):
        goals = [agent.plan_place(cell, *agent.read_step(step)).goal for step in steps]
        return Reply("Each step can be planned. Nothing was moved or learned.", {"goals": goals})
    if plan_only:
        raise BadInput("bad_usage", "--plan-only needs the steps, each after --step.")
    if steps:
        return taught_reply(agent.teach_task(cell, name, steps, arguments, traits=traits))
    lesson = agent.start_task(cell, name, arguments, traits=traits)
    progress(f"In view: {', '.join(map(str, lesson.things))}.")
    while step := ask_line("Next step, such as `place 1 near 2` (Enter to finish)"):
        try:
            progress(f"Done: {agent.achieve(cell, lesson, step)}.")
        except TuteeError as error:
            progress(f"{error.message} That step was not recorded.")
    return taught_reply(agent.finish_task(cell, lesson, name, arguments))


task.add_command(watch)
task.add_command(goal)


@task.command(epilog=OBJECT_HELP)
@click.argument("name")
@_objects
@click.option(
    "--hint",
    "hints",
    multiple=True,
    metavar="SOURCE=TARGET",
    help="Which object here stands for one of the task, as in cup=3.",
)
@click.option("--ask/--no-ask", default=None, help="Ask for hints. Default: only at a terminal.")
@click.option("--plan-only", is_flag=True, help="List the steps, and move nothing.")
@_traits
@with_moving_source
def do(
    cell: Cell,
    name: str,
    arguments: tuple[str, ...],
    hints: tuple[str, ...],
    ask: bool | None,
    plan_only: bool,
    traits: Path | None,
) -> Reply:
    """Do a task here. With other objects, it moves only once hints have made it sure."""
    agent = open_agent()
    transfer = agent.propose_mapping(cell, name, arguments, traits=traits)
    for hint in hints:
        if hint.count("=") != 1:
            raise BadInput("bad_hint", f"Write {hint!r} as SOURCE=TARGET, such as cup=3.")
        agent.hint(transfer, *hint.split("="))
    if sys.stdin.isatty() if ask is None else ask:
        _take_hints(agent, cell, transfer)
    if transfer.match.sure:
        progress(transfer.words)
    outcome = agent.carry_out_task(cell, transfer, plan_only=plan_only)
    absent = [f"Left out: nothing here stands for the task's {each}." for each in transfer.absent]
    return Reply("\n".join([*absent, outcome.words]), {**outcome.fields, **transfer.fields})


@task.command()
@click.argument("name")
@_objects
@click.option("--domain", type=_FILE, required=True, help="A typed STRIPS domain in PDDL.")
@click.option("--problem", type=_FILE, required=True, help="A small problem of that domain.")
@click.option("--plan", type=_FILE, required=True, help="Its solution, one action a line.")
@click.option("--hierarchy", type=_FILE, help="A YAML file of abstractions.")
def learn(
    name: str,
    arguments: tuple[str, ...],
    domain: Path,
    problem: Path,
    plan: Path,
    hierarchy: Path | None,
) -> Reply:
    """Learn a schema from one solved PDDL problem. OBJECTs are the task's arguments."""
    verbs = _task_verbs()
    shown = verbs.learn_task(name, domain, problem, plan, arguments=arguments, hierarchy=hierarchy)
    return _shown(shown, len(shown.schemata) - 1)


@task.command()
@click.argument("name")
@_objects
@click.option("--problem", type=_FILE, required=True, help="A PDDL problem.")
@click.option("--time-limit", type=click.FloatRange(0, 3600), help="In seconds. Default: 20.")
def plan(name: str, arguments: tuple[str, ...], problem: Path, time_limit: float | None) -> Reply:
    """Solve a PDDL problem with what `task learn` learned. It prints a plan file."""
    from tutee.tasks.strips import spell

    found = _task_verbs().plan_task(name, problem, arguments=arguments, time_limit=time_limit)
    how = "by search, since no schema led to the goal" if found.searched else "by its schema"
    return Reply(
        "\n".join([*map(spell, found.steps), f"; {len(found.steps)} steps, {how}; validated"]),
        {
            "plan": found.steps,
            "abstract_plan": found.abstract_steps,
            "schema": found.schema + 1,
            "scope_misfits": found.misfits,
            "departures": found.departures,
            "searched": found.searched,
        },
    )


@task.command()
@click.argument("name")
def show(name: str) -> Reply:
    """Print what was learned: the goal and the steps."""
    return _shown(_task_verbs().show_task(name), 0)


@task.command("list")
def list_() -> Reply:
    """List the tasks."""
    from tutee.tasks.store import list_tasks

    tasks = list_tasks(open_memory())
    lines = [
        f"{each.name}: {each.schemata} schema{'ta' * (each.schemata > 1)}, "
        f"{'on the robot' if each.on_robot else 'in PDDL'}"
        for each in tasks
    ]
    return Reply(
        "\n".join(lines) or "No tasks yet. Show one with `tutee task watch`.",
        {"tasks": [asdict(each) for each in tasks]},
    )


@task.command()
@click.argument("name")
def forget(name: str) -> Reply:
    """Forget a task; `tutee undo` brings it back."""
    verbs = _task_verbs()
    verbs.forget_task(name)
    return Reply(
        f"Forgot {name}. `tutee undo` brings it back.",
        {"tasks": [asdict(each) for each in verbs.list_tasks()]},
    )


def _task_verbs() -> Tasks:
    """Importing the whole agent would take longer than planning does."""
    from tutee.agent.base import Context
    from tutee.agent.tasks import Tasks

    return Tasks(Context(open_memory().folder))


def _take_hints(agent: Agent, cell: Cell, transfer: Transfer) -> None:
    while (source := transfer.match.question) is not None:
        progress(transfer.words)
        progress("  Type its number, `this` as you point at it, or `none`.")
        progress("  `cup=3` pairs any two; `undo` takes a hint back.")
        if step := transfer.step_to_show:
            progress(f"  Or {transfer.shown.move_in_words(step)} by hand, and type `done`.")
        answer = ask_line("Hint (Enter to stop)")
        try:
            if not answer:
                return
            if answer.casefold() == "undo":
                agent.retract_hint(transfer)
            elif answer.casefold() == "done":
                agent.watch_step(cell, transfer)
            else:
                other, _, target = answer.rpartition("=")
                if target.strip().casefold() == "this":
                    agent.hint_by_pointing(cell, transfer, other or source)
                else:
                    agent.hint(transfer, other or source, target)
        except TuteeError as error:
            progress(error.message)


def _shown(shown: ShownTask, first: int) -> Reply:
    count = len(shown.schemata)
    parts = [
        f"Task {shown.name}{f', schema {number} of {count}' * (count > 1)}\n{words}"
        for number, words in enumerate(shown.schemata[first:], first + 1)
    ]
    return Reply("\n\n".join(parts), asdict(shown))


COMMANDS = [task]
