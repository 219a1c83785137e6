"""Simulated teachers by name: `builtin:near`, or `file.py:function`."""

import runpy
from dataclasses import replace
from pathlib import Path

from tutee.concepts.answers import Features, LessonSettings
from tutee.concepts.builtin import BUILTIN
from tutee.concepts.lesson import Teacher
from tutee.errors import BadInput, Unknown
from tutee.geometry.bodies import State


def named_teacher(name: str, settings: LessonSettings) -> tuple[Teacher, LessonSettings]:
    """The teacher, and the settings with a built-in teacher's object sets filled in."""
    source, _, function = name.rpartition(":")
    if source == "builtin":
        if function not in BUILTIN:
            raise Unknown("teacher", name, [f"builtin:{known}" for known in BUILTIN])
        definition = BUILTIN[function]
        settings = replace(
            settings,
            moving=settings.moving or definition.moving,
            anchor=settings.anchor or definition.anchor,
        )
        # The paper's method asks its feature questions; ours needs none.
        if settings.method == "paper" and settings.features == Features():
            settings = replace(settings, features=definition.features)
        return definition.teacher, settings
    if not source:
        forms = f"builtin:{name}" if name in BUILTIN else "builtin:NAME or FILE.py:FUNCTION"
        raise BadInput("bad_teacher", f"Write the teacher {name!r} as {forms}.")
    if not Path(source).expanduser().is_file():
        raise BadInput("bad_teacher", f"There is no file {source}. Check the teacher's path.")
    try:
        teacher = runpy.run_path(str(Path(source).expanduser())).get(function)
    except Exception as error:  # the user's code may raise anything
        raise BadInput("bad_teacher", f"Cannot load {source}: {error!r}.") from error
    if not callable(teacher):
        raise BadInput("bad_teacher", f"{source} defines no function {function!r}.")

    def guarded(state: State) -> bool:
        try:
            label: bool = teacher(state)
        except Exception as error:
            raise BadInput("bad_teacher", f"The teacher {name} failed: {error!r}.") from error
        return label

    return guarded, settings
