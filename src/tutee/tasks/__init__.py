"""Tasks: experiences, the schemata learned from them, and planning with those."""
