"""A finished corpus in the formats of other benchmarks, one module each."""
