"""How a document looks, as data."""
