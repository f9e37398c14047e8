"""A stand-in for Foundry, which the tests, the practice table and the benchmarks all use."""
