"""Readers for frames, clouds, meshes, bags and configuration files.

Unless a comment names a source, the limits on sizes and distances were set by judgement.
"""
