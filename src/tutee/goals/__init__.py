"""What is wanted: facts about objects, and whether they hold."""
