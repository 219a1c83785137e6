"""The Python front."""

from tutee.agent.looking import LookVerbs
from tutee.agent.placing import PlaceVerbs


class Agent(PlaceVerbs, LookVerbs):
    """Every verb of the command line, on one memory. Each group of verbs has its own module."""
