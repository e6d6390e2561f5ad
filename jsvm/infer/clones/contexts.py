"""Context sensitivity for closures that start-up code makes.

    const Walker = mixin(Animal), Swimmer = mixin(Fish);

Each call gets its own specialization of `mixin`, and that has a context. The scopes, variables and closures that are
made in a context are distinct from those of any other, so each class here has its own prototype and can be static data.
"""

import math
from collections.abc import Iterable
from typing import final

from jsvm.ir.entities import Captured, ScopeRecord


@final
class Context:
    """Renames the scopes of one call of a function, and of the functions nested in it."""

    def __init__(self, parent: Context | None, own_records: Iterable[ScopeRecord]) -> None:
        self._parent = parent  # That of the function object, which renames the enclosing scopes.
        self._depth = min(map(_get_depth, own_records), default=math.inf)
        self._records: dict[ScopeRecord, ScopeRecord] = {}
        self._variables: dict[Captured, Captured] = {}

    def rename_record(self, record: ScopeRecord) -> ScopeRecord:
        if record not in self._records:
            if _get_depth(record) >= self._depth:
                renamed = ScopeRecord(record.name, record.parent and self.rename_record(record.parent))
            else:
                renamed = self._parent.rename_record(record) if self._parent else record
            self._records[record] = renamed
        return self._records[record]

    def rename_variable(self, variable: Captured) -> Captured:
        if variable not in self._variables:
            record = variable.record
            if record is not None and _get_depth(record) >= self._depth:
                renamed = Captured(variable.name, self.rename_record(record), variable.initial)
                renamed.is_reread = variable.is_reread
            else:
                renamed = self._parent.rename_variable(variable) if self._parent else variable
            self._variables[variable] = renamed
        return self._variables[variable]


def _get_depth(record: ScopeRecord) -> int:
    depth = 0
    while record.parent is not None:
        record, depth = record.parent, depth + 1
    return depth
