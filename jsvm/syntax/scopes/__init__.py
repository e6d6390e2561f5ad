"""Scope analysis: binds each name to a variable, and finds reads that may precede initialization."""
