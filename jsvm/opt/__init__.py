"""Passes over typed IR, one a file. `passes.py` gives their order."""
