"""A fixed camera's pose from depth views of the arm, with no marker."""
