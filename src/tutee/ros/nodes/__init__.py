"""One module a node, each with `start(station)`. They convert messages and hold no algorithm."""
