"""A failed run leaves its frame behind, for `--frame`."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path

from tutee.errors import CannotDo, TuteeError
from tutee.formats.frames import write_frame
from tutee.ros.eyes import RosEyes

_MOST_KEPT = 20
_NO_FAILURE = ("needs_confirmation", "regrasp_pending", "stopped", "cancelled", "needs_hint")
_UNSEGMENTED = ("no_table", "bad_calibration")


@contextmanager
def keeping_the_frame(eyes: RosEyes, folder: Path) -> Iterator[None]:
    """The failure gets the path as `frame`. A full disk does not hide its reason."""
    eyes.last_frame = None
    try:
        yield
    except CannotDo as failure:
        if failure.reason not in _NO_FAILURE and "frame" not in failure.details:
            with suppress(TuteeError, OSError):
                _keep(eyes, folder, failure)
        raise


def _keep(eyes: RosEyes, folder: Path, failure: CannotDo) -> None:
    frame = eyes.glance() if failure.reason in _UNSEGMENTED else eyes.last_frame
    if frame is None:
        return
    path = folder / f"{datetime.now(timezone.utc):%Y%m%d-%H%M%S.%f}-{failure.reason}"
    write_frame(path, frame)
    failure.details["frame"] = str(path)
    failure.message += f" What the camera saw is kept, for --frame {path}"
    for old in sorted(folder.iterdir())[:-_MOST_KEPT]:
        shutil.rmtree(old)
