"""The command line. `process` runs one of `commands`, which make `products` and hand them to `output`."""

from jsvm.cli.entry_point import main

__all__ = ["main"]
