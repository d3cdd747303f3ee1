"""The proof of a chart: finding it on its page, then measuring each point against the axis that is printed there."""
