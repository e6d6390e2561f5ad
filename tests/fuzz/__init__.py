"""A differential fuzzer: random programs must print the same in Node and in each of `engines.BUILDS`."""
