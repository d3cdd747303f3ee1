"""Running a family's template, and marking each value that it prints."""
