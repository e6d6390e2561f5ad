"""Runs a source file in Node, and in jsvm. Each compilation is a fork of this process, so a crash is isolated."""

import faulthandler
import gc
import os
import resource
import signal
import subprocess
import tempfile
import traceback
from pathlib import Path
from typing import NamedTuple

from jsvm import pipeline, running
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.infer.clones.cloner import MAX_DIRECT_TARGETS
from jsvm.infer.saturation import MAX_OBJECTS
from jsvm.options import Options

_DRIVER = Path(__file__).with_name("driver.js").read_text()
_CPU_SECONDS = 60
# With this many callees, none is inlined into the driver, where one failed guard would end speculation for the rest.
_MIN_CALLEES = MAX_DIRECT_TARGETS + 1
# Enough allocation sites that the results saturate, while the rest of a program keeps its precise types.
_UNKNOWN_VALUE_FACTORIES = "".join(
    f"const {name} = (index) => [{', '.join([literal] * (MAX_OBJECTS + 1))}][index];\n"
    for name, literal in (("newUnknownObject", "{x: index}"), ("newUnknownFunction", "(value) => value"))
)


class Build(NamedTuple):
    level: str
    stress: int = 0
    checks_facts: bool = False
    saturates: bool = False

    @property
    def environment(self):
        return {
            "JSVM_VERIFY": "1",
            "JSVM_GC_STRESS": str(self.stress),
            "JSVM_CHECK_FACTS": str(int(self.checks_facts)),
            "JSVM_SATURATE": str(int(self.saturates)),
        }


# Each program is called many times, so collecting at every fifth allocation still covers every allocation site.
BUILDS = {
    "O0": Build("0"),
    "O2": Build("2"),
    "stress": Build("2", stress=5),
    "facts": Build("0", checks_facts=True),
    "facts-O1": Build("1", checks_facts=True),  # User functions are cloned from this level up.
    "saturated": Build("0", checks_facts=True, saturates=True),
}


class Outcome(NamedTuple):
    lines: list
    error: str  # Empty on a normal exit.


def build_source(programs):
    callees = [f"main_{each.seed}" for each in programs] + ["() => 0"] * (_MIN_CALLEES - len(programs))
    call = f"runPrograms([{', '.join(callees)}], {[each.seed for each in programs]});\n"
    return "\n".join([_DRIVER, _UNKNOWN_VALUE_FACTORIES, *(each.get_source() for each in programs), call])


def run_in_node(source):
    """Uses only Node's interpreter, so that a JIT bug can't affect the expected output."""
    command = ["node", "--jitless", "--input-type=commonjs", "-"]
    process = subprocess.run(command, input=source, capture_output=True, encoding="utf-8", preexec_fn=_limit_time)
    return Outcome(
        process.stdout.splitlines(), f"status {process.returncode}: {process.stderr}" if process.returncode else ""
    )


def run_in_jsvm(source, build):
    with tempfile.TemporaryDirectory() as name:
        path, out, err = (Path(name, each) for each in ("program.cjs", "out", "err"))
        path.write_text(source)
        if not (child := os.fork()):
            status = 1
            try:
                for descriptor, file in enumerate((out, err), 1):
                    os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), descriptor)
                _limit_time()
                faulthandler.register(signal.SIGXCPU, file=2, chain=True)
                gc.disable()  # As the command does. Each collection would also copy the parent's pages.
                os.environ.update(build.environment)
                status = running.run(_compile(path, build.level), [])
            except BaseException:
                os.write(2, traceback.format_exc().encode())
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        error = f"status {status}: {err.read_text(errors='replace')}" if status else ""
        return Outcome(out.read_text(encoding="utf-8", errors="replace").splitlines(), error)


def preload_compiler():
    """Loads the compiler and the runtime here, once, for every fork."""
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "program.cjs")
        path.write_text(build_source([]))
        _compile(path, "0")


def _compile(path, level):
    options = Options(Target.parse(cpu="native"), level, main=running.MAIN, job_count=1)
    return call_with_deep_stack(lambda: pipeline.compile_program(pipeline.load(str(path)), options).object_code())


def _limit_time():
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
