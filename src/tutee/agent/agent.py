"""The Python front."""

from tutee.agent.concepts import ConceptVerbs
from tutee.agent.grasps import GraspVerbs
from tutee.agent.looking import LookVerbs


class Agent(GraspVerbs, LookVerbs, ConceptVerbs):
    """Every verb of the command line, on one memory. Each group of verbs has its own module."""
