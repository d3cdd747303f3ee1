"""Drawing a chart: its shapes as one picture, and its words as type over that."""
