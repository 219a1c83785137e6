"""What the robot believes is on the table, and what a view says of any point in space.

With several cameras, each further view is laid onto the main one's table, and slid until neither
sees through the other's objects. Segments that share a surface become one object. Where two views
divide it differently, the main one decides.

Unless a comment says otherwise, constants are in metres and radians, and were set by judgement or
by trial on simulated and recorded frames. None was tuned with a live camera or a real arm.
"""
