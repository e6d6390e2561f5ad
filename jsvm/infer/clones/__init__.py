"""Chooses the specializations of each function, and keeps track of those that are in use."""
