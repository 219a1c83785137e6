"""From the pixels above the table to objects: patches, merged in rounds by a small network."""
