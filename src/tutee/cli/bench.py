"""`tutee bench`."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tutee.bench.run import BENCHMARKS, Options
from tutee.cli.reply import Command, Reply, progress, to_json
from tutee.errors import needs_extra

_TAKERS = {
    **dict.fromkeys(("--trials", "--method"), ("place", "jobs", "watching", "segmentation")),
    **dict.fromkeys(("--friction", "--cameras", "--clutter"), ("place",)),
    "--resume": ("place", "jobs", "watching", "libero"),
    **dict.fromkeys(("--suite", "--task", "--first", "--episodes", "--film"), ("libero",)),
}


@click.command(cls=Command, epilog=f"NAME is one of: {', '.join(BENCHMARKS)}.")
@click.argument("name", type=click.Choice(BENCHMARKS), metavar="NAME")
@click.option("--quick", "size", flag_value="quick", help="End within a minute.")
@click.option("--full", "size", flag_value="full", help="Use the published sizes.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A data folder. Without one, the data is generated.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="tutee-output/bench",
    show_default=True,
    help="The folder for the JSON and the plots.",
)
@click.option("--trials", type=click.IntRange(1), help="For place, jobs, watching, segmentation.")
@click.option(
    "--method",
    "methods",
    multiple=True,
    help="For place: confirmed, unconfirmed or baseline. For jobs: tutee or baseline. "
    "For watching: planned or executed. For segmentation: sam, to add it.",
)
@click.option(
    "--friction",
    "frictions",
    type=click.FloatRange(0, 10),
    multiple=True,
    help="For place: of the joints.",
)
@click.option("--cameras", multiple=True, help="For place: one, two, wrist or wrist-only.")
@click.option("--clutter", is_flag=True, help="For place: ten objects in place of five.")
@click.option("--resume", is_flag=True, help="For the long ones: go on with the run in --out.")
@click.option("--suite", "suites", multiple=True, help="For libero: such as libero_object_swap.")
@click.option("--task", "tasks", type=click.IntRange(0), multiple=True, help="For libero: 0 to 9.")
@click.option("--first", type=click.IntRange(0), help="For libero: the first initial state.")
@click.option("--episodes", type=click.IntRange(1), help="For libero: how many of each task.")
@click.option(
    "--film",
    type=click.Path(dir_okay=False, path_type=Path),
    help="For libero: a GIF of the first episode.",
)
def bench(
    name: str, size: str | None, data: Path | None, seed: int, out: Path, **own: Any
) -> Reply:
    """Measure one part of tutee beside its baseline."""
    for option in bench.params:
        given = own.get(option.name or "")
        if (given or type(given) is int) and name not in (takers := _TAKERS[option.opts[0]]):
            raise click.UsageError(f"{option.opts[0]} is for `{'` and `'.join(takers)}`.")
    out = out / name
    out.mkdir(parents=True, exist_ok=True)
    options = Options(size or "standard", data, seed, out, progress, **own)
    with needs_extra("bench"):
        import_module("matplotlib")  # now, and not after an hour's run
        report = import_module(f"tutee.bench.{name}").run(options)
    (out / "results.json").write_text(to_json(report.results, indent=1))
    tables = "\n\n".join(str(table) for table in report.tables)
    fields = {**report.summary, "results": report.results, "out": out}
    return Reply(f"{tables}\n\nResults and plots are in {out}", fields)


COMMANDS = [bench]
