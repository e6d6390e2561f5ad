"""The options of code generation, besides the target."""

from enum import Enum
from typing import NamedTuple

LEVELS = ("0", "1", "2", "3", "s")


class Pipeline(Enum):
    """Which of LLVM's passes run on a module. Each takes about half the time of the one before it."""

    FULL = "full"  # The standard ones for the level.
    LIGHT = "light"  # Inlining where it is required, and local simplification.
    QUICK = "quick"  # Inlining where it is required, the fast instruction selector, and the full register allocator.
    NONE = "none"  # Those of -O0, with the fast instruction selector and register allocator: a fifth of QUICK's time.


class Options(NamedTuple):
    level: str = "2"  # What follows -O.
    debug: bool = False
