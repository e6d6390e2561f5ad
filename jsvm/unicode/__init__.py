"""The runtime's Unicode tables, derived at compile time from Python's own data and from libraries."""
