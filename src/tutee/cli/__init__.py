"""The command line: a thin front for the agent."""
