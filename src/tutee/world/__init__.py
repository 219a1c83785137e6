"""What the robot believes is on the table, and what a view says of any point in space."""
