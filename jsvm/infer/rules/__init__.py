"""Transfer functions, one for each generic op."""
