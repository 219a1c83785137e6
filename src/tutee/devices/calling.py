"""Calling a user's class, so that its failures come with a reason like any other."""

from __future__ import annotations

from typing import Any

from tutee.errors import BadInput, CannotDo, TuteeError


def require_methods(device: object, protocol: type, optional: tuple[str, ...] = ()) -> None:
    """A method that is only inherited from the protocol does nothing, and counts as missing."""
    kind = protocol.__name__
    if isinstance(device, type):
        name = device.__name__
        raise BadInput(f"bad_{kind.lower()}", f"Give {name}(), and not the class {name} itself.")
    missing = [
        name
        for name, stub in vars(protocol).items()
        if not name.startswith("_") and name not in optional
        if not callable(method := getattr(device, name, None))
        or getattr(method, "__func__", None) is stub
    ]
    if missing:
        raise BadInput(
            f"bad_{kind.lower()}",
            f"{type(device).__name__} is no tutee.{kind}: it lacks {', '.join(missing)}.",
        )


def call(device: object, method: str, *arguments: Any) -> Any:
    try:
        return getattr(device, method)(*arguments)
    except TuteeError:
        raise
    except Exception as error:
        raise CannotDo(
            "device_failed", f"{type(device).__name__}.{method} failed with {error!r}."
        ) from error
