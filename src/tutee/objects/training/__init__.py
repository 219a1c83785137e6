"""How the shipped weights are made, from generated shapes alone. It needs the `train` extra."""
