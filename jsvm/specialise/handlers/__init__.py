"""Handlers that translate each generic op to typed IR."""
