"""Whether a sensor's time stamps and this node's clock can be compared."""

from tutee.errors import CannotDo
from tutee.ros.runtime import NodeRuntime

_OTHER_CLOCK = 3600.0  # seconds; a stamp farther from now is of another clock


def check_clock(runtime: NodeRuntime, topic: str, stamp: float) -> None:
    now = runtime.now()
    if abs(stamp - now) < _OTHER_CLOCK:
        return
    kind = "simulation" if runtime.node.get_parameter("use_sim_time").value else "wall"
    raise CannotDo(
        "clock_mismatch",
        f"{topic} is stamped {stamp:.0f} s, but this node's {kind} clock reads {now:.0f} s. Give "
        "the drivers and tutee the same use_sim_time; on two machines, synchronise their clocks.",
    )
