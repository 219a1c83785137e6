"""The `tutee` command."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tutee.cli.reply import Group, Reply, json_option, print_failure, print_reply
from tutee.errors import BadInput, CannotDo, TuteeError

# Each module of `tutee.cli` named here lists its commands in COMMANDS.
_MODULES = (
    "demo",
    "look",
    "object",
    "affordance",
    "grasp",
    "concept",
    "place",
    "region",
    "task",
    "up",
    "arm",
    "setup",
    "serve",
    "encoder",
    "memory",
    "bench",
)


@click.group(
    cls=Group, params=[json_option()], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option(
    "--memory",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The memory folder. Default: $TUTEE_MEMORY, then your data folder.",
)
@click.option("--namespace", help="Of the ROS stack. Default: $TUTEE_NAMESPACE, then none.")
@click.option(
    "--renderer",
    type=click.Choice(["cpu", "isaac_gym"]),
    expose_value=False,
    callback=lambda _, __, name: name and os.environ.update(TUTEE_RENDERER=name),
    help="What draws queries and training views. Default: $TUTEE_RENDERER, then cpu.",
)
@click.version_option(package_name="tutee")
def tutee(memory: Path | None, namespace: str | None) -> None:
    """Teach a Franka Panda concepts, objects, grasps and tasks. Start with `tutee demo`."""


for _module in _MODULES:
    for _command in import_module(f"tutee.cli.{_module}").COMMANDS:
        tutee.add_command(_command)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    as_json = "--json" in arguments
    try:
        # Whatever a library prints must not spoil the one JSON object.
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            reply = _run(arguments)
    except TuteeError as error:
        print_failure(error, as_json)
        return error.exit_status
    if isinstance(reply, Reply):
        print_reply(reply, as_json)
    return 0


def _run(arguments: list[str]) -> Any:
    try:
        return tutee.main(arguments, prog_name="tutee", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        raise BadInput("bad_usage", f"Name a command.\n\n{error.format_message()}\n") from error
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tutee"
        raise BadInput("bad_usage", f"{error.format_message()} See `{command} --help`.") from error
    except click.Abort as error:
        raise CannotDo("interrupted", "Interrupted. All that was acknowledged is kept.") from error
    except OSError as error:
        raise BadInput("bad_path", f"{error}. Check the path and its permissions.") from error
