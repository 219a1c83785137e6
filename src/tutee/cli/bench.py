"""`tutee bench`."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from tutee.bench.run import BENCHMARKS, Options
from tutee.cli.reply import Command, Reply, progress, to_json
from tutee.errors import needs_extra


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
@click.option("--trials", type=click.IntRange(1), help="For place and jobs: how many.")
@click.option(
    "--method",
    "methods",
    multiple=True,
    help="For place: confirmed, unconfirmed or baseline. For jobs: tutee or baseline.",
)
@click.option(
    "--friction",
    "frictions",
    type=click.FloatRange(0, 10),
    multiple=True,
    help="For place: of the joints.",
)
@click.option("--resume", is_flag=True, help="For place and jobs: go on with the run in --out.")
def bench(
    name: str, size: str | None, data: Path | None, seed: int, out: Path, **placing: Any
) -> Reply:
    """Measure one part of tutee beside its baseline."""
    if name not in ("place", "jobs") and any(placing.values()):
        raise click.UsageError("--trials, --method and --resume are for `place` and `jobs`.")
    if name != "place" and placing["frictions"]:
        raise click.UsageError("--friction is for `place`.")
    out = out / name
    out.mkdir(parents=True, exist_ok=True)
    options = Options(size or "standard", data, seed, out, progress, **placing)
    with needs_extra("bench"):
        import_module("matplotlib")  # now, and not after an hour's run
        report = import_module(f"tutee.bench.{name}").run(options)
    (out / "results.json").write_text(to_json(report.results, indent=1))
    tables = "\n\n".join(str(table) for table in report.tables)
    return Reply(
        f"{tables}\n\nResults and plots are in {out}", {"results": report.results, "out": out}
    )


COMMANDS = [bench]
