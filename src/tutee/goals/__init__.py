"""What is wanted: facts about objects, and whether they hold.

Lengths are in metres. Tolerances were set by judgement or by trial in simulation.
"""
