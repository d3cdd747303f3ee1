"""Inventing a whole answer that fits a schema, and that a reviewer would believe."""
