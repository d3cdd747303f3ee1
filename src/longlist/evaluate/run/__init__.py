"""Running an extractor on documents, and the folder that keeps what it returned."""
