"""Loads an object file for this machine into this process: the same bytes that would be written to disk."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count
from typing import Any

from llvmlite import binding  # type: ignore[import-untyped]

from jsvm.codegen.llvm import create_target_machine
from jsvm.codegen.targets import Target
from jsvm.diagnostics import CompileError

_library_numbers = count()


@cache
def _get_engine() -> Any:
    """JITLink maps an object's sections together. RuntimeDyld may put them over 2 GB apart, and then aborts."""
    return binding.create_lljit_compiler(create_target_machine(Target.parse()), use_jit_link=True)


class LoadedObject:
    """The code stays in memory for as long as this lives.

    `imports` gives addresses for symbols that the object needs; any others are looked for in this process.
    """

    def __init__(self, code: bytes, exports: Iterable[str], imports: Mapping[str, int] | None = None) -> None:
        library = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
        for name, address in (imports or {}).items():
            library.import_symbol(name, address)
        for name in exports:
            library.export_symbol(name)
        try:
            self._tracker = library.link(_get_engine(), f"jsvm{next(_library_numbers)}")
        except RuntimeError as error:
            raise CompileError.at(None, f"the code can't be loaded: {error}") from None

    def address(self, export: str) -> int:
        return int(self._tracker[export])
