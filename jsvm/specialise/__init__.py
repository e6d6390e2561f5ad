"""Turns each specialization that inference reached into typed IR, and lays out the objects that it uses."""
