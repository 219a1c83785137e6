"""The Python front."""

from tutee.agent.looking import LookVerbs


class Agent(LookVerbs):
    """Every verb of the command line, on one memory. Each group of verbs has its own module."""
