"""A user's own camera and arm, made safe to build a cell on.

Unless a comment names a source, limits were set by judgement or by trial in simulation. None was
tuned on a real arm or camera.
"""
