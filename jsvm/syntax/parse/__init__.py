"""Source text, ESTree or JSON to a syntax tree."""
