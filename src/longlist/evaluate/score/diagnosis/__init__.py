"""From a comparison to its errors, each with a severity and its likeliest cause."""
