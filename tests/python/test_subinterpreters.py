"""`jsvm.compile` in an isolated interpreter, which has its own GIL and may not start daemon threads."""

import sys

from harness import run_command

CLIENT = """
import jsvm

js = jsvm.compile("export const apply = (f, x) => f(x) + 1; export function fail() { throw new Error('no'); }", level=0)
try:
    js.fail()
except jsvm.JavaScriptError as error:
    print(error.message, js.apply(lambda x: x * 2, 3), flush=True)
"""
RUNNER = "import sys; from concurrent import interpreters; i = interpreters.create(); i.exec(sys.argv[1]); i.close()"


def test_errors_and_callbacks_stay_in_the_subinterpreter():
    assert run_command(sys.executable, "-c", RUNNER, CLIENT).stdout == "no 7\n"
