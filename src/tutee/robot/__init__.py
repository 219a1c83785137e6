"""The arm's model: kinematics, limits and collisions."""
