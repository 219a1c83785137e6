"""A Franka Panda that its users teach."""

from importlib import import_module
from typing import Any

# Resolved on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Agent": "agent.agent",
    "BadInput": "errors",
    "Body": "geometry.bodies",
    "CannotDo": "errors",
    "Cloud": "geometry.cloud",
    "Frame": "geometry.camera",
    "Intrinsics": "geometry.camera",
    "Item": "mapping.item",
    "Mapper": "mapping.mapper",
    "State": "geometry.bodies",
    "TuteeError": "errors",
    "read_cloud": "formats.clouds",
    "read_frame": "formats.frames",
    "segment": "perception.segmentation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tutee' has no attribute {name!r}")
    return getattr(import_module(f"tutee.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
