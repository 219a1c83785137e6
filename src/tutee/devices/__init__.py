"""A user's own camera and arm, made safe to build a cell on."""
