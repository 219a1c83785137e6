"""A function for each folder of `domains/`, which drafts a random solvable problem."""
