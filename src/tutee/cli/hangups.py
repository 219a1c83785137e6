"""A command that is told to end, or whose user can no longer see it, ends as after Ctrl-C."""

import os
import select
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupted_by_hangups() -> Iterator[None]:
    """A dropped ssh session sends no signal: it only closes the command's output."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    over, output = threading.Event(), select.poll()
    output.register(2, 0)  # errors and hangups are reported unasked

    def watch() -> None:
        while not over.wait(0.05):
            if any(events != select.POLLNVAL for _, events in output.poll(0)):
                os.kill(os.getpid(), signal.SIGTERM)
                return

    # Under nohup, SIGHUP stays ignored.
    endings = [one for one in (signal.SIGTERM, signal.SIGHUP) if not signal.getsignal(one)]
    for ending in endings:
        signal.signal(ending, signal.default_int_handler)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
        for ending in endings:
            signal.signal(ending, signal.SIG_DFL)
