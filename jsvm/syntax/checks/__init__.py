"""Static checks on a syntax tree: early errors, unsupported features and warnings."""
