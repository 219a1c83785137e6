"""The Python front."""

from tutee.agent.base import AgentBase


class Agent(AgentBase):
    """Every verb of the command line, on one memory. Each group of verbs has its own module."""
