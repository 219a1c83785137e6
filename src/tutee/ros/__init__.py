"""The ROS 2 nodes and their client. No other package imports ROS.

Unless a comment names a source, waits and tolerances were set by judgement or by trial against the
simulator. None was tuned on a real arm or camera.
"""
