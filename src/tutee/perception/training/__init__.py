"""Simulated clutter, and the training of the merging network on it."""
