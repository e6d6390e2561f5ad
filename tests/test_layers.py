"""Imports run one way, down the pipeline, without cycles; and only code generation knows of LLVM."""

import ast
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import jsvm

PACKAGE = Path(jsvm.__file__).parent

# Each may import those before it. A diagnostic holds a span, and so belongs with the syntax.
LAYERS = [
    *("c_library", "cache", "deep", "ordering", "unicode", "syntax", "ir", "core_compiler", "lower", "infer"),
    *("specialise", "opt", "codegen", "regexp", "options", "build_cache", "abi", "pipeline", "running"),
    *("python", "cli"),
]
RANKS = {name: rank for rank, name in enumerate(LAYERS)} | {"diagnostics": LAYERS.index("syntax")}


MAX_FILES_IN_DIRECTORY = 20


class Import(NamedTuple):
    layer: str
    path: str
    name: list[str]
    is_type_only: bool


@cache
def list_imports():
    """Every name that a file of the package imports, however lazily."""
    imports = []
    for path in sorted(PACKAGE.rglob("*.py")):
        relative = path.relative_to(PACKAGE)
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        guards = [node for node in nodes if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"]
        type_only = {statement for guard in guards for statement in guard.body}
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                layer = relative.parts[0].removesuffix(".py")
                for alias in node.names:
                    imports.append(
                        Import(layer, relative.as_posix(), (prefix + alias.name).split("."), node in type_only)
                    )
    return imports


def find_file(name):
    """The file of the package that defines the dotted `name`, as `Import.path` gives it."""
    path = "/".join(name[1:])
    candidates = [f"{path}.py", f"{path}/__init__.py".removeprefix("/")]
    return next((each for each in candidates if (PACKAGE / each).is_file()), None) or find_file(name[:-1])


def test_imports_run_one_way():
    backward = [
        f"{path} imports {'.'.join(name)}"
        for layer, path, name, _ in list_imports()
        if name[0] == "jsvm" and name[1:] not in ([], ["__version__"]) and layer not in ("__init__", "__main__")
        if RANKS[name[1]] > RANKS[layer]
    ]
    assert backward == []


def test_imports_have_no_cycles():
    sorter = TopologicalSorter()
    for _, path, name, is_type_only in list_imports():
        if name[0] == "jsvm" and not is_type_only and find_file(name) != "__init__.py":
            sorter.add(path, find_file(name))
    assert list(sorter.static_order())  # Raises CycleError, which names the files.


def test_private_names_are_not_imported():
    own = [each for each in list_imports() if each.name[0] == "jsvm"]
    assert [each for each in own if each.name[-1].startswith("_") and not each.name[-1].endswith("__")] == []


def test_directories_are_small():
    files = [path for path in PACKAGE.rglob("*") if path.is_file() and path.parent.name != "__pycache__"]
    counts = Counter(path.parent for path in files)
    assert {directory: count for directory, count in counts.items() if count > MAX_FILES_IN_DIRECTORY} == {}


def test_only_code_generation_imports_llvm():
    importers = {path for _, path, name, _ in list_imports() if name[0] == "llvmlite" and name[1:]}
    assert importers == {"codegen/jit.py", "codegen/llvm.py"}
