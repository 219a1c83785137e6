"""A test double of moveit_py 2.12.4."""
