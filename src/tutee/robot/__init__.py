"""The arm's model: kinematics, limits and collisions.

Dimensions and limits are Franka's. Margins and spacings are in metres and radians, and were set by
judgement or by trial in simulation. None was tuned on a real arm.
"""
