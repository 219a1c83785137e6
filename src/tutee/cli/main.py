"""The `tutee` command."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

import click

from tutee.cli.reply import Output, Reply, json_option, memory_option
from tutee.errors import BadInput, CannotDo, TuteeError

_SECTIONS = {
    "Start with": ("demo", "serve", "look", "do"),
    "Teach and use": ("concept", "object", "region", "place", "affordance", "grasp", "task"),
    "The memory": ("undo", "redo", "memory"),
    "The ROS stack": ("up", "stop", "recover", "home", "release"),
    "Setting up": (
        "setup",
        "doctor",
        "profile",
        "calibrate",
        "guide",
        "record",
        "encoder",
        "bench",
        "reasons",
    ),
}
# A command is in the COMMANDS of the module of its own name, unless it is listed here.
_MODULES = {
    **dict.fromkeys(("undo", "redo"), "memory"),
    **dict.fromkeys(("stop", "recover", "home", "release"), "arm"),
    **dict.fromkeys(("doctor", "profile", "calibrate", "guide", "record"), "setup"),
}


class _Root(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = self.list_commands(ctx)
        for name in [cmd_name] if cmd_name in known else known:  # all, to suggest the nearest
            for command in import_module(f"tutee.cli.{_MODULES.get(name, name)}").COMMANDS:
                self.add_command(command)
        return self.commands.get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:10}", each.get_short_help_str(120)) for each in commands]
                )


@click.group(
    cls=_Root,
    params=[json_option(), memory_option()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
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
    """Teach a Franka Panda concepts, objects, grasps and tasks."""


def program() -> int:
    """`main`, tuned for a process that does nothing else."""
    # Small matrices gain nothing from threads, and imports leave little garbage to look for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    if "--json" in sys.argv:  # native code, such as Fast DDS, prints past `sys.stdout`
        sys.stdout = os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(2, 1)
    try:
        return main()
    finally:
        gc.freeze()


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    output = Output(sys.stdout, as_json="--json" in arguments)
    try:
        # Whatever a library prints must not spoil the one JSON object.
        with redirect_stdout(sys.stderr if output.as_json else sys.stdout):
            reply = _run(arguments, output)
    except TuteeError as error:
        output.fail(error)
        return error.exit_status
    except Exception as error:
        output.fail(CannotDo("internal_error", f"That failed, by a fault in tutee: {error!r}."))
        raise
    if isinstance(reply, Reply):
        output.succeed(reply)
    return 0


def _run(arguments: list[str], output: Output) -> object:
    try:
        return tutee.main(arguments, prog_name="tutee", standalone_mode=False, obj=output)
    except click.exceptions.NoArgsIsHelpError as error:
        raise BadInput("bad_usage", f"Name a command.\n\n{error.format_message()}\n") from error
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tutee"
        fault = error.format_message()
        fault += "" if fault.endswith((".", "?")) else "."
        raise BadInput("bad_usage", f"{fault} See `{command} --help`.") from error
    except click.Abort as error:
        raise CannotDo("interrupted", "Interrupted. All that was acknowledged is kept.") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise CannotDo("disk_full", f"{error}. Free some space, and try again.") from error
        raise BadInput("bad_path", f"{error}. Check the path and its permissions.") from error
