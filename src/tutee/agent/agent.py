"""The Python front."""

from tutee.agent.curating import CuratingVerbs
from tutee.agent.demo import DemoVerbs
from tutee.agent.looking import LookVerbs
from tutee.agent.sharing import SharingVerbs
from tutee.agent.task_doing import TaskDoingVerbs


class Agent(CuratingVerbs, TaskDoingVerbs, DemoVerbs, SharingVerbs, LookVerbs):
    """Every verb of the command line, on one memory. Each group of verbs has its own module."""
