"""Module resolution, loading and linking."""
