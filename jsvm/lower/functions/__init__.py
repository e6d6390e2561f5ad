"""Lowering of functions and classes."""
