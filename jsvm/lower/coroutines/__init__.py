"""Lowering of generators and async functions to state machines."""
