"""A test double of Isaac Gym Preview 4, in plain Python 3.8."""
