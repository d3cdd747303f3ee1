"""Numbers, dates and tables: how they are printed, and how they are read back."""
