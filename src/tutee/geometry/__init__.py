"""Poses, clouds, cameras, meshes and a generic cross-entropy search."""
