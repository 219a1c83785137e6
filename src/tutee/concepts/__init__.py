"""Spatial concepts: queries, the low-dimensional learner and the cloud model."""
