"""The rule sets. Each turns the ground truth and a prediction into a `Comparison`."""
