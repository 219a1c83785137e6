"""One module a node, each with `start(runtime)`. They convert messages and hold no algorithm."""
