"""Lowering of statements, loops and destructuring."""
