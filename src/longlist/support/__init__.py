"""General tools that know nothing of documents or scores."""
