"""Whether one run is worse than another, and on which records."""
