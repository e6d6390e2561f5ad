"""Passes that prepare machine-tier IR for code generation."""
