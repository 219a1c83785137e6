from tutee_standins.srv import *  # noqa: F403
