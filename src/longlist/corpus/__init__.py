"""A corpus on disk: its documents, its manifest, and the one reader and one writer."""
