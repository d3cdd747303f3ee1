"""From a family and a seed to a proven PDF. Knows no particular family."""
