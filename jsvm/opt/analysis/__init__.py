"""Analyses that passes query. None of them changes the IR."""
