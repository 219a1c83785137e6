"""MoveIt as the planner, and as the way to the controller.

It runs in a worker process: moveit_py holds Python's lock while it plans, and crashes on exit.
"""
