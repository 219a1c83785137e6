"""The Python front."""

from tutee.agent.objects import ObjectVerbs


class Agent(ObjectVerbs):
    """Every verb of the command line, on one memory. Each group of verbs has its own module."""
