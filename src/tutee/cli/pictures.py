"""The `--picture` option."""

from pathlib import Path

import click

_SUFFIXES = (".png", ".jpg", ".jpeg")


def _prepared(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Checked before the command runs, so that a bad path cannot spoil work that is done."""
    if path is not None:
        if path.suffix.lower() not in _SUFFIXES:
            raise click.BadParameter(f"{path} must end in one of {', '.join(_SUFFIXES)}.")
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


picture_option = click.option(
    "--picture",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_prepared,
    help="Draw the result in this PNG or JPEG file.",
)
