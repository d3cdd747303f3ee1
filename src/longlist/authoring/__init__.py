"""Help for those who write a family: a scaffold, and the contract that every family must pass."""
