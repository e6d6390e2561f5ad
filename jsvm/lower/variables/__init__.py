"""Storage of variables, and lowering of their reads and writes."""
