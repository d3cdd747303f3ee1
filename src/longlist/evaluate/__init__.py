"""Running extractors, scoring their answers and explaining their errors."""
