"""How every command answers: words or one JSON object, and an exit status."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tutee.errors import TuteeError

if TYPE_CHECKING:
    from tutee.agent.agent import Agent
    from tutee.memory.store import Memory
    from tutee.ros.client import Stack

_ROS, _STACK = "tutee.ros", "tutee.stack"


@dataclass(frozen=True)
class Reply:
    """What a command returns. `fields` may hold arrays and paths."""

    message: str
    fields: dict[str, Any] = field(default_factory=dict)


class Command(click.Command):
    """Accepts `--json`, which `main` acts on so that usage errors obey it too, and `--ros`."""

    def __init__(self, *args: Any, ros: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += [*([_ros_option()] if ros else []), json_option()]


class Group(click.Group):
    command_class = Command
    group_class = type


def json_option() -> click.Option:
    return click.Option(["--json"], is_flag=True, expose_value=False, help="Print one JSON object.")


def _ros_option() -> click.Option:
    return click.Option(
        ["--ros"],
        is_flag=True,
        expose_value=False,
        callback=lambda context, _, given: context.meta.update({_ROS: given}),
        help="Use the running ROS stack, and its memory.",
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
        from tutee.ros.client import connect

        context.meta[_STACK] = context.with_resource(connect(root_option("namespace") or ""))
    stack: Stack = context.meta[_STACK]
    return stack


def progress(words: str) -> None:
    click.echo(words, err=True)


def open_memory() -> Memory:
    """For commands that only list, and so need not import the agent."""
    from tutee.memory.store import Memory

    return Memory(memory_folder())


def open_agent() -> Agent:
    from tutee.agent.agent import Agent

    if uses_ros():
        return open_stack().agent(progress)
    return Agent(memory_folder(), progress=progress)


def print_reply(reply: Reply, as_json: bool) -> None:
    if as_json:
        _print_json({"ok": True, "message": reply.message, **reply.fields})
    else:
        click.echo(reply.message)


def print_failure(error: TuteeError, as_json: bool) -> None:
    if as_json:
        _print_json(
            {"ok": False, "reason": error.reason, "message": error.message, **error.details}
        )
    else:
        click.echo(f"tutee: {error.message} [{error.reason}]", err=True)


def to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(
        value,
        indent=indent,
        default=lambda odd: str(odd) if isinstance(odd, Path) else odd.tolist(),
    )


def _print_json(fields: dict[str, Any]) -> None:
    click.echo(to_json(fields))


def memory_folder() -> Path | None:
    return open_stack().memory if uses_ros() else root_option("memory")
