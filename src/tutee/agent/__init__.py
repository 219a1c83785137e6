"""The user's verbs, composed from the other packages."""
