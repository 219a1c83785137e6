"""Tasks that a simulated person shows once or twice, done on another table in the rough cell."""

from tutee.bench.watching.report import run

__all__ = ["run"]
