"""Experiences, task schemata and planning."""
