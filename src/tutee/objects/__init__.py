"""Open-ended object categories."""
