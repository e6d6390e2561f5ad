"""Whole-program inference: which values reach each instruction, and so which code is reached at all."""
