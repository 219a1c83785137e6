"""Poses, clouds, cameras, meshes and a generic cross-entropy search.

Unless a comment says otherwise, lengths are in metres, and thresholds were set by judgement or by
trial in simulation.
"""
