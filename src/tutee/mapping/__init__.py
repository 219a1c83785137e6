"""Object mapping from hints."""
