"""The teaching page. It shows what the agent reports, and calls its verbs."""
