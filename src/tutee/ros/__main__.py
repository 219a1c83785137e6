"""`python -m tutee.ros NODE [--ros-args ...]`: one node, until SIGINT or SIGTERM."""

import faulthandler
import gc
import os
import signal
import sys
import time
from importlib import import_module

from tutee.errors import TuteeError
from tutee.ros.graph import READY_PIPE
from tutee.ros.runtime import NodeRuntime

_START_UP = 20.0  # seconds by which another node may be slower to start
_SHUT_DOWN = 15.0  # seconds after which a node that hangs says where, and ends


def main(name: str, *arguments: str) -> int:
    signals: list[int] = []  # no Event: a handler could wait for a lock that this thread holds
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda heard, _: signals.append(heard))
    try:
        module = import_module(f"tutee.ros.nodes.{name}")
        runtime = NodeRuntime(name, arguments)
        module.start(runtime)
        runtime.announce()
    except TuteeError as error:
        print(f"{name}: {error.message} [{error.reason}]", file=sys.stderr)
        return 2
    runtime.patient_until = time.monotonic() + _START_UP
    runtime.start()
    runtime.log.info("Ready.")
    if pipe := os.environ.pop(READY_PIPE, None):
        os.write(int(pipe), b".")
    while not signals:
        time.sleep(0.25)
    faulthandler.dump_traceback_later(_SHUT_DOWN, exit=True)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if not runtime.close():
        os._exit(0)  # a computation cannot be interrupted, and the memory is transactional
    gc.freeze()  # collecting every library's objects would take longer than all the rest
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
