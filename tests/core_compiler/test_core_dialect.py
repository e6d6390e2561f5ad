"""Every declaration of the core is well typed on every system. `-k heap` checks heap.js alone."""

import os
from collections import Counter

import pytest

from jsvm.core_compiler.files import CoreDirectory, Declaration
from jsvm.core_compiler.library import CORE_DIRECTORY, CoreLibrary
from jsvm.core_compiler.types import Routine, Type
from jsvm.diagnostics import CompileError
from jsvm.ir.verify import verify

SYSTEMS = [("linux", "x86_64", 0), ("linux", "aarch64", 1), ("darwin", "aarch64", 0), ("windows", "x86_64", 0)]
PATHS = CoreDirectory(CORE_DIRECTORY).list_paths()


def lower(library, file, name):
    meaning = library.resolve(file, name)
    if isinstance(meaning, Type) and meaning.record:
        library.get_record(meaning.record)
    elif isinstance(meaning, Routine) and getattr(file.names[name], "kind", None) == "function":
        library.lower_reachable(meaning.target)
        return meaning.target
    return None


@pytest.mark.parametrize("path", PATHS, ids=os.path.basename)
def test_file_is_well_typed(path):
    errors = {}
    for system in SYSTEMS:
        library = CoreLibrary(*system)
        file = library.directory.get_file(path)
        for name in file.names:
            try:
                function = lower(library, file, name)
                if function and not errors:  # After an error, a function may be half made.
                    verify(function)
            except CompileError as error:
                errors[str(error)] = None
    if errors:
        pytest.fail("\n".join(errors), pytrace=False)


def test_function_names_are_unique():
    directory = CoreDirectory(CORE_DIRECTORY)
    counts = Counter(
        name
        for path in PATHS
        for name, entry in directory.get_file(path).names.items()
        if isinstance(entry, Declaration) and (entry.kind == "function" or entry.is_exported)
    )
    assert [name for name, count in counts.items() if count > 1] == []
