"""The user's verbs, composed from the other packages.

Unless a comment names a source, thresholds were set by judgement or by trial in simulation.
"""
