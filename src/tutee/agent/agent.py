"""The Python front."""

from tutee.agent.demo import DemoVerbs
from tutee.agent.looking import LookVerbs
from tutee.agent.sharing import SharingVerbs


class Agent(DemoVerbs, SharingVerbs, LookVerbs):
    """Every verb of the command line, on one memory. Each group of verbs has its own module."""
