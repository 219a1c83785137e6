"""What ends a search that has neither a plan nor a proof that there is none."""


class OutOfTime(Exception):
    pass


class TooLarge(OutOfTime):
    """Out of the memory that a search may use."""
