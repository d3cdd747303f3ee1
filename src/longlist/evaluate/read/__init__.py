"""From whatever an extractor left behind to a list of records and a status."""
