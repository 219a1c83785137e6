"""Object mapping: which objects here stand for those that a task was taught with."""
