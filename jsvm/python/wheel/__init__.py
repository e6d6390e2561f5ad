"""Packages a compiled program as a wheel that needs neither jsvm nor LLVM.

`archive` writes the wheel, with a stub from `stubs`. `loader` runs inside it, as does a copy of all that it imports.
"""
