"""Placement goals, paths and pick-and-place."""
