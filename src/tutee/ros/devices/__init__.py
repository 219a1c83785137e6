"""Clients of the camera's and the robot's drivers."""
