"""Finding what breaks an extractor, by changing one thing about a document at a time."""
