"""For a shell with no Franka driver: our stand-ins, under the name of its message package."""
