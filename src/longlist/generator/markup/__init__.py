"""Running a family's template: from the truth to blocks, in which each printed value is marked."""
