"""An unchanged build is served from the cache, and every kind of change invalidates it."""

import os
import sys

import pytest
from harness import run_command, write_file

pytestmark = pytest.mark.usefixtures("working_directory")

# Runs the command line, and says whether the optimiser was loaded.
PROBE = """
import os, sys
from jsvm.cli import main
exit_process = os._exit
os._exit = lambda status: (os.write(2, b"compiled" * ("jsvm.opt.optimiser" in sys.modules)), exit_process(status))
main()
"""


def build(*options, env=None):
    """Returns the program's IR, whether it was compiled, and the diagnostics."""
    done = run_command(sys.executable, "-c", PROBE, "src/main.mjs", "--emit", "ir", *options, env=env)
    return done.stdout, done.stderr.endswith("compiled"), done.stderr.removesuffix("compiled")


@pytest.fixture(autouse=True)
def project(working_directory):
    write_file("src/main.mjs", 'import k from "constant";\nexport const get = () => k;\n')
    write_file("node_modules/constant/index.js", "module.exports = 101;")
    build()


def test_unchanged_build_is_not_compiled_again():
    os.utime("src/main.mjs")
    output, is_compiled, _ = build()
    assert "101" in output
    assert not is_compiled


def test_edit_that_keeps_size_and_time_is_noticed():
    status = os.stat(path := "node_modules/constant/index.js")
    write_file(path, "module.exports = 202;")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "202" in build()[0]


def test_new_package_that_shadows_another_is_noticed():
    write_file("src/node_modules/constant/index.js", "module.exports = 303;")
    assert "303" in build()[0]


def test_new_manifest_is_noticed():
    write_file("node_modules/constant/package.json", '{"type": "commonjs"}')
    assert build()[1]


def test_new_file_that_a_computed_require_may_name_is_noticed():
    write_file("node_modules/constant/locale/en.js", "")
    write_file("node_modules/constant/index.js", 'module.exports = (name) => require("./locale/" + name);')
    write_file("src/main.mjs", 'import load from "constant";\nexport const get = (x) => load(x).length;')
    build()
    assert not build()[1]
    write_file("node_modules/constant/locale/fr.js", "")
    assert build()[1]


def test_options_and_switches_are_part_of_the_key():
    assert build("-O1")[1]
    assert build(env={"JSVM_GC_STRESS": "1"})[1]
    assert build(env={"JSVM_NO_CACHE": "1"})[1]


def test_diagnostics_are_repeated():
    write_file("src/main.mjs", "export function f(n) { let s = 1; while (n-- > 0) s *= 1.5; return s; }")
    first, second = build("--explain"), build("--explain")
    assert (first[1], second[1]) == (True, False)
    assert "note:" in first[2]
    assert first[2] == second[2]
