"""Compiles a program as separate partitions, which are cached, compiled in parallel, and linked into one object."""
