"""Passes that move code or data between functions."""
