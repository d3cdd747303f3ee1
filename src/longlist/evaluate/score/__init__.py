"""From a prediction and the truth to a score, with the cause of each error."""
