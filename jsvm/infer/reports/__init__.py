"""What the compiler tells its user about a finished analysis."""
