"""`python -m tutee.ros NODE [--ros-args ...]`: one node, until SIGINT or SIGTERM."""

import gc
import os
import signal
import sys
import threading
import time
from importlib import import_module

from tutee.errors import TuteeError
from tutee.ros.graph import READY_PIPE
from tutee.ros.station import Station

_START_UP = 20.0  # seconds by which another node may be slower to start


def main(name: str, *arguments: str) -> int:
    ending = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: ending.set())
    try:
        module = import_module(f"tutee.ros.nodes.{name}")
        station = Station(name, arguments)
        module.start(station)
        station.announce()
    except TuteeError as error:
        print(f"{name}: {error.message} [{error.reason}]", file=sys.stderr)
        return 2
    station.patient_until = time.monotonic() + _START_UP
    station.start()
    station.log.info("Ready.")
    if pipe := os.environ.pop(READY_PIPE, None):
        os.write(int(pipe), b".")
    while not ending.wait(0.5):  # a signal may land on another thread, and wake nobody
        pass
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if not station.close():
        os._exit(0)  # a computation cannot be interrupted, and the memory is transactional
    gc.freeze()  # collecting every library's objects would take longer than all the rest
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
