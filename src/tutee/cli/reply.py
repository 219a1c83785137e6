"""What every command shares: its common options, its memory, and how it answers."""

from __future__ import annotations

import json
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from tutee.errors import TuteeError

if TYPE_CHECKING:
    from tutee.agent.agent import Agent
    from tutee.memory.store import Memory
    from tutee.ros.client import Stack
    from tutee.ros.sensors import Sensors

_ROS, _STACK = "tutee.ros", "tutee.stack"


@dataclass(frozen=True)
class Reply:
    """What a command returns. `fields` may hold arrays and paths."""

    message: str
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass
class Output:
    """Only the first answer goes to `stream`, so a command that runs on may answer early."""

    stream: TextIO
    as_json: bool
    answered: bool = False

    def succeed(self, reply: Reply) -> None:
        if not self.answered:
            fields = {"ok": True, "message": reply.message, **reply.fields}
            self._answer(to_json(fields) if self.as_json else reply.message)

    def fail(self, error: TuteeError) -> None:
        if self.as_json and not self.answered:
            fields = {"ok": False, "reason": error.reason, "message": error.message}
            self._answer(to_json(fields | error.details))
        else:
            progress(f"tutee: {error.message} [{error.reason}]")

    def _answer(self, text: str) -> None:
        self.answered = True
        click.echo(text, self.stream)


def progress(words: str) -> None:
    click.echo(words, err=True)


def to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(
        value,
        indent=indent,
        default=lambda odd: str(odd) if isinstance(odd, Path) else odd.tolist(),
    )


class Command(click.Command):
    """Has the common options. `main` itself reads `--json`, so that usage errors obey it too."""

    def __init__(self, *args: Any, ros: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        memory = memory_option(expose_value=False, callback=_pass_to_root)
        self.params += [*([_ros_option()] if ros else []), memory, json_option()]


class SignedCommand(Command):
    """Takes `-0.1,0.4` as an argument, where click would see an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [re.sub(r"^(?=-[\d.][-\d.,]*$)", " ", arg) for arg in args])


class Group(click.Group):
    command_class = Command
    group_class = type


def json_option() -> click.Option:
    return click.Option(["--json"], is_flag=True, expose_value=False, help="Print one JSON object.")


def memory_option(**more: Any) -> click.Option:
    return click.Option(
        ["--memory"],
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Where lessons are kept. Default: $TUTEE_MEMORY, then your data folder.",
        **more,
    )


def uses_ros() -> bool:
    return bool(click.get_current_context().meta.get(_ROS))


def root_option(name: str) -> Any:
    return click.get_current_context().find_root().params[name]


def open_stack() -> Stack:
    """The one connection, which lasts until the command ends."""
    from tutee.ros.workspace import share

    context = click.get_current_context()
    if _STACK not in context.meta:
        share()
        from tutee.cli.hangups import interrupted_by_hangups
        from tutee.ros.client import connect

        context.with_resource(interrupted_by_hangups())
        context.meta[_STACK] = context.with_resource(connect(root_option("namespace") or ""))
        if uses_ros() and root_option("memory"):
            progress("With --ros the stack's own memory is used, whatever --memory says.")
    stack: Stack = context.meta[_STACK]
    return stack


def open_sensors(robot: str, camera: int = 1) -> AbstractContextManager[Sensors]:
    """A cell's drivers, with no stack."""
    from tutee.formats.profile import read_profile
    from tutee.ros.workspace import share

    read_profile(robot)
    share()
    from tutee.ros import sensors

    return sensors.open_sensors(robot, root_option("namespace") or "", camera)


def open_memory() -> Memory:
    """For commands that only list, and so need not import the agent."""
    from tutee.memory.store import Memory

    return Memory(open_stack().memory if uses_ros() else root_option("memory"))


def open_agent() -> Agent:
    from tutee.agent.agent import Agent

    if uses_ros():
        return open_stack().agent(progress)
    return Agent(root_option("memory"), progress=progress)


def _ros_option() -> click.Option:
    return click.Option(
        ["--ros"],
        is_flag=True,
        expose_value=False,
        callback=lambda context, _, given: context.meta.update({_ROS: given}),
        help="Use the running ROS stack, and its memory.",
    )


def _pass_to_root(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder:
        context.find_root().params["memory"] = folder
