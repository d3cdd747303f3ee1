"""A table on the page: how wide its columns are, and where it breaks."""
