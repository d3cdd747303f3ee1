"""A static site that shows a corpus: its pages, and where each record is printed on them."""
