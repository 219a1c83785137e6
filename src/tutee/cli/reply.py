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


@dataclass(frozen=True)
class Reply:
    """What a command returns. `fields` may hold arrays and paths."""

    message: str
    fields: dict[str, Any] = field(default_factory=dict)


class Command(click.Command):
    """Accepts `--json`, which `main` acts on so that usage errors obey it too."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.append(json_option())


class Group(click.Group):
    command_class = Command
    group_class = type


def json_option() -> click.Option:
    return click.Option(["--json"], is_flag=True, expose_value=False, help="Print one JSON object.")


def progress(words: str) -> None:
    click.echo(words, err=True)


def open_memory() -> Memory:
    """For commands that only list, and so need not import the agent."""
    from tutee.memory.store import Memory

    return Memory(_memory_folder())


def open_agent() -> Agent:
    from tutee.agent.agent import Agent

    return Agent(_memory_folder(), progress=progress)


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


def _memory_folder() -> Path | None:
    folder: Path | None = click.get_current_context().find_root().params["memory"]
    return folder
