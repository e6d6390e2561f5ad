"""Passes within one function that need no loop analysis and no guards."""
