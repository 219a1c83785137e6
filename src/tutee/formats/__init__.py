"""Readers for frames, clouds, meshes, bags and configuration files."""
