"""JSVM_CHECK_FACTS names the fact that is false, when a rule of inference is made unsound on purpose."""

import sys

import pytest
from harness import run_command

# Each entry: a statement that breaks the compiler, a program, and the diagnostic expected for its line 2.
FAULTS = {
    "present": (
        "import jsvm.infer.rules.properties as rules; rules.is_known_present = lambda *_: True",
        "const list = [1, 2]; let index = 0;\nwhile (list[index] !== undefined && index < 5) index++;",
        "the property is missing",
    ),
    "dense": (
        "import jsvm.specialise.layouts as layouts; layouts.may_be_sparse = lambda array: False",
        "const list = []; list[5000] = 1;\nconsole.log(`${list[5000]}`);",
        "the array has sparse elements",
    ),
    "not frozen": (
        "import jsvm.infer.specializations as each; each.Node.is_initializer = lambda *_: True",
        "const point = Object.freeze({ x: 1 });\npoint.x = 2;",
        "the object is frozen",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_false_fact_is_reported_with_its_line(name, tmp_path):
    fault, source, message = FAULTS[name]
    (program := tmp_path / "program.js").write_text(source)
    script = f"{fault}; import runpy; runpy.run_module('jsvm', run_name='__main__')"
    process = run_command(sys.executable, "-c", script, "run", "-O0", program, status=1, env={"JSVM_CHECK_FACTS": "1"})
    assert f"inferred fact violated: {message}" in process.stderr and "program.js:2" in process.stderr
