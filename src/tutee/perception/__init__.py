"""From a depth frame to numbered objects and their estimated shapes."""
