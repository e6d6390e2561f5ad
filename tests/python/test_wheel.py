"""`--emit wheel`: each wheel is installed by pip into an environment that has neither jsvm nor llvmlite."""

import re
import sys
import sysconfig
from pathlib import Path

import pytest
from harness import FIBO, ROOT, TESTS, require_package, require_tool, run_command, run_jsvm, write_file

CLIENT = """
import array
import importlib
import importlib.util
import sys

import shapes

assert not importlib.util.find_spec("jsvm") and not importlib.util.find_spec("llvmlite")
leaf: "shapes.TreeInput" = {"label": "leaf", "data-id": 7, "children": []}
tree = shapes.prune({"label": "root", "children": [leaf, leaf]}, unit="px")
assert tree["label"] == "rootpx" and [each["data-id"] for each in tree["children"]] == [7]
assert shapes.prune(tree)["label"] == "rootpx"
assert shapes.float(from_=3) == 1.5
assert shapes.applyTwice(lambda text: text + "é", "") == "éé"
assert shapes.callDynamic({"compute": lambda x: x + 1}) == {"result": 21}
assert shapes.narrow(array.array("d", [0.5])).tolist() == [0.5]
assert shapes.makeAdder(1)(2) == 3
with shapes.Counter(2) as counter:
    assert counter.add(3) == counter.count == 5 + shapes.Counter.create().count
try:
    shapes.fail("too far")
except shapes.JavaScriptError as error:
    print(error.name, error.message, shapes.failureCount)
try:
    shapes.float("3")  # type: ignore[arg-type]
except TypeError as error:
    print(error)

del sys.modules["shapes"]
assert importlib.import_module("shapes") is shapes
"""


def install_wheels():
    """Installs those in the working directory. Returns the command for the new environment's interpreter."""
    run_command(sys.executable, "-m", "venv", "--without-pip", "environment")
    python = Path("environment/bin/python").absolute()
    run_command(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", *Path().glob("*.whl"))
    return python, "-I"


def test_wheel_runs_alone_and_its_stub_is_strict(working_directory):
    run_jsvm(TESTS / "python" / "shapes.ts", "-O0", "--emit", "wheel", "--wheel-version", "2.0", "-o", ".")
    assert len(list(Path().glob("shapes-2.0-cp315-abi3-*.whl"))) == 1
    python = install_wheels()
    client = write_file("client.py", CLIENT)
    assert run_command(*python, client).stdout == (
        "RangeError too far 1.0\nfloat() argument 'from' must be a number, not str\n"
    )
    stub = write_file("stub/shapes.pyi", next(Path("environment").rglob("shapes/__init__.pyi")).read_text())
    run_command(sys.executable, "-m", "mypy", "--strict", client, stub)


def test_binding_uses_only_the_limited_api(working_directory):
    sources = [path for path in (ROOT / "jsvm" / "python").rglob("*") if path.suffix in (".js", ".py")]
    symbols = {symbol for path in sources for symbol in re.findall(r'"(_?Py_?[A-Z]\w+)"', path.read_text())}
    assert "PyObject_Vectorcall" in symbols
    references = "".join(f"void *use_{symbol} = &{symbol};\n" for symbol in symbols)
    source = write_file("symbols.c", f"#define Py_LIMITED_API 0x030f0000\n#include <Python.h>\n{references}")
    run_command(require_tool("cc"), "-fsyntax-only", "-I", sysconfig.get_path("include"), source)


def test_npm_package_by_name_and_the_example(working_directory):
    require_package("js-levenshtein")
    Path("node_modules").symlink_to(TESTS / "node_modules")
    write_file("fuzzy.ts", (ROOT / "examples" / "wheel" / "fuzzy.ts").read_text())
    run_jsvm("fuzzy.ts", "-O0", "--emit", "wheel")
    assert run_jsvm("js-levenshtein", "-O0", "--emit", "wheel").stdout.startswith("Wrote js_levenshtein-1.1.6-cp")
    script = "import fuzzy, js_levenshtein; print(fuzzy.suggest('cat', ['dog', 'cart'], 1), js_levenshtein('ab', 'b'))"
    assert run_command(*install_wheels(), "-c", script).stdout == "[{'word': 'cart', 'distance': 1.0}] 1\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--wheel-name", "../up"], "the module name '../up' is invalid"),
        (["--wheel-name", "json"], "reserved by Python"),
        (["--wheel-version", "1.0\nRequires-Dist: x"], "is not a normalized Python version"),
        (["--target", "x86_64-windows"], "supports Linux and macOS"),
    ],
)
def test_invalid_options_are_rejected(working_directory, flags, message):
    assert message in run_jsvm(FIBO, "--emit", "wheel", "-o", ".", *flags, status=2).stderr


def test_host_function_is_a_located_error(working_directory):
    source = write_file("rates.js", 'import { getRate } from "jsvm:host";\nexport const tax = (x) => x * getRate();\n')
    assert "rates.js:1:10: error: a wheel has no host" in run_jsvm(source, "-O0", "--emit", "wheel", status=1).stderr
