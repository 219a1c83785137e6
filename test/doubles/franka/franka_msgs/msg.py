from tutee_standins.msg import *  # noqa: F403
