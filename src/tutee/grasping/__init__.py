"""Grasp search and taught grasps."""
