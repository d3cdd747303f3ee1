"""What a family is, and the truth, schema and contract that follow from one."""
