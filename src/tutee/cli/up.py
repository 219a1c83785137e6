"""`tutee up`."""

from __future__ import annotations

from pathlib import Path

import click

from tutee.cli.reply import Command, Reply, progress, root_option
from tutee.errors import BadInput

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(cls=Command, ros=False)
@click.option("--sim", type=_FILE, metavar="SCENE.yaml", help="The table. Default: three objects.")
@click.option(
    "--robot",
    metavar="PROFILE",
    help="Attach to this cell's running drivers. With --sim, the simulator plays them.",
)
@click.option("--params", "files", type=_FILE, multiple=True, help="A ROS parameter file.")
@click.option("-p", "--param", "typed", multiple=True, metavar="NAME=VALUE", help="One parameter.")
@click.option("--only", multiple=True, metavar="NODE", help="Start just this node.")
@click.option("--without", multiple=True, metavar="NODE", help="Start all but this node.")
@click.option("--namespace", help="Of every node.")
@click.option(
    "--discovery",
    type=click.Choice(["localhost", "subnet"]),
    help="Who can find the nodes, and so move the arm. Default: localhost.",
)
def up(
    sim: Path | None,
    robot: str | None,
    files: tuple[Path, ...],
    typed: tuple[str, ...],
    only: tuple[str, ...],
    without: tuple[str, ...],
    namespace: str | None,
    discovery: str | None,
) -> Reply:
    """Run the ROS nodes until Ctrl-C, as sim.launch.py and franka.launch.py do."""
    from tutee.ros.graph import chosen_nodes, describe
    from tutee.ros.parameters import typed_parameter
    from tutee.ros.supervisor import supervise

    nodes = chosen_nodes(only, without, real=bool(robot) and not sim)
    parameters = dict(map(typed_parameter, typed))
    if sim and "simulator" not in nodes:
        raise BadInput("bad_usage", "--sim needs the simulator among the nodes.")
    named = {"simulator.scene": sim, "memory": root_option("memory")}
    graph = describe(
        nodes,
        namespace=namespace or root_option("namespace") or "",
        files=files,
        parameters={**parameters, **{name: str(path) for name, path in named.items() if path}},
        discovery=discovery,
        robot=robot,
    )
    supervise(graph, progress)
    return Reply("All nodes have ended.")


COMMANDS = [up]
