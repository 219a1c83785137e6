"""A test double of shape_msgs."""
