"""What the writers of a function's body need from the writer of its module."""

from typing import Protocol

from jsvm.codegen.budget import InlineHint, OptimizationBudget
from jsvm.codegen.debug import DebugInfo
from jsvm.codegen.dispatch import Version
from jsvm.codegen.options import Pipeline
from jsvm.codegen.text import Metadata
from jsvm.ir.graph import CFunction, Function
from jsvm.ir.memory import AliasClass, Data


class Module(Protocol):
    budget: OptimizationBudget
    pipeline: Pipeline
    metadata: Metadata
    debug: DebugInfo | None
    declarations: dict[str, str]

    def get_symbol(
        self, entity: Data | Function | CFunction, version: Version = ..., hint: InlineHint = ...
    ) -> str: ...

    def get_alias_tag(self, alias_class: AliasClass) -> str: ...
