"""A test double: the fields that tutee uses of those in moveit_msgs 2.2 and 2.6."""
