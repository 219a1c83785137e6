"""The one reader of users' words: from a sentence or a phrase to objects and goals."""
