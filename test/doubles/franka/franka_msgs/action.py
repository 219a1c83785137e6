from tutee_standins.action import *  # noqa: F403
