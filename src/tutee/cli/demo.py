"""`tutee demo`."""

import shutil
import sys
from pathlib import Path

import click

from tutee.cli.reply import Command, Reply, open_agent


@click.command(cls=Command)
def demo() -> Reply:
    """Teach "near", and watch a simulated Panda do a job with it."""
    from tutee.agent.demo import CAN, MUG, SENTENCE, point, run_demo

    done = run_demo(open_agent())
    memory = "It is in your memory now." if done.kept else "Your own 'near' was left as it is."
    source = f"--sim {done.scene}"
    lines = [
        f"It was told: {SENTENCE}",
        *(f"  {number}. {step}" for number, step in enumerate(done.steps, 1)),
        f"The robot looked again: the mug is near the can (score {done.score:.2f}).",
        f"It learned 'near' as: {done.words}. {memory}",
        f"Watch the run: {done.animation}",
        "",
        "Try next:",
        *([] if shutil.which("tutee") else [f"  source {Path(sys.prefix) / 'bin/activate'}"]),
        f"  tutee look {source} --picture tutee-output/look.png",
        f"  tutee object teach {point(MUG)} mug {source}",
        f"  tutee object teach {point(CAN)} can {source}",
        f'  tutee do "swap the mug and the can" {source} --plan-only',
        f"  tutee place can near mug {source} --animation tutee-output/place.gif",
        "  tutee concept teach behind --anchor mug,pan,teapot    # you answer the pictures",
    ]
    return Reply("\n".join(lines), vars(done))


COMMANDS = [demo]
