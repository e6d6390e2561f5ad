"""What lowering may assume of the whole program. Inference checks each assumption; see infer/assumptions.py.

A function is lowered when it is first reached, before anything is known of the rest. If an assumption turns out to be
false, which is rare, the program is lowered and inferred again without it.
"""

from enum import Enum, auto
from typing import final


class Assumption(Enum):
    ORIGINAL_ARRAY_ITERATION = auto()  # Iterating an array literal only reads its elements.
    ORIGINAL_OBJECT_ASSIGN = auto()
    ORIGINAL_DEFINE_PROPERTY = auto()  # And descriptors inherit no attributes.
    UNOBSERVED_FIELD_HELPERS = auto()  # No proxy or replaced built-in sees the steps of a class field helper.
    UNOBSERVED_CALLERS = auto()  # No function reads its own `caller`.


@final
class Assumptions:
    def __init__(self, refuted: frozenset[Assumption] = frozenset()) -> None:
        self.refuted = refuted  # By earlier runs.
        self.made: set[Assumption] = set()
        self.reads_caller = False

    def assume(self, assumption: Assumption) -> bool:
        """Returns whether lowering may rely on `assumption`, and if so records it."""
        if assumption not in self.refuted:
            self.made.add(assumption)
        return assumption in self.made
