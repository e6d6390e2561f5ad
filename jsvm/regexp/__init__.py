"""Compiles the regular expressions that are known at compile time, with the runtime's own pattern compiler."""
