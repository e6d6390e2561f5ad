"""Partitions are compiled in parallel and cached, and none of that changes the output."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import JSVM, build_environment, run_command, run_jsvm, write_file

from jsvm import pipeline
from jsvm.codegen.options import Options, Pipeline
from jsvm.codegen.parallel.jobs import Job
from jsvm.codegen.parallel.precompiler import Precompiler
from jsvm.codegen.parallel.worker_main import Setup
from jsvm.codegen.parallel.workers import WorkerPool
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.options import Options as CompilerOptions

pytestmark = pytest.mark.usefixtures("working_directory")

PROGRAM = """
export function measure(n) {
  const words = new Map();
  for (let i = 0; i < n; i++) words.set(`w${i % 7}`, i / COUNT);
  return [...words].join(";").length;
}
"""
UNCACHED = {"JSVM_NO_CACHE": "1"}


def make_job(number):
    """Its text is long enough to be worth a process."""
    text = f"define i64 @f() {{\n  ret i64 {number}\n}}\n;{' ' * 200_000}"
    return Job(text, Target.parse(), Options())


def compile_jobs(jobs, job_count):
    with WorkerPool(Setup(Target.parse(), Options()), job_count) as workers:
        workers.start_first_worker()
        return workers.compile_jobs(jobs)


def list_children(pid):
    return [child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_until(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def test_output_is_the_same_whatever_the_jobs_and_the_cache(working_directory):
    def build(count, *options, env=None):
        write_file("a.js", PROGRAM.replace("COUNT", count))
        run_jsvm("a.js", "-O1", *options, env={"JSVM_CACHE_DIR": str(working_directory / "cache"), **(env or {})})
        return Path("a.js.o").read_bytes()

    def count_partitions():
        return len(list(Path("cache").glob("partition-*")))

    build("8", "-j3")
    first_count = count_partitions()
    mostly_cached = build("16", "-j2")
    assert first_count > 20
    assert count_partitions() - first_count <= 4
    assert build("16", "-j1", env=UNCACHED) == mostly_cached


@pytest.mark.parametrize("executable", [None, "/missing/python", "/bin/true"])
def test_jobs_are_done_even_if_workers_fail(executable, monkeypatch):
    if executable:
        monkeypatch.setattr("sys.executable", executable)
    jobs = [make_job(number) for number in range(4)]
    assert compile_jobs(jobs, 3) == [job.compile() for job in jobs]


@pytest.mark.parametrize(("tokens", "expected_count"), [(b"", 0), (b"+", 1), (b"+++++", 3)])
def test_workers_take_and_return_jobserver_tokens(tokens, expected_count, monkeypatch):
    os.mkfifo("jobs")
    started = []
    monkeypatch.setenv("MAKEFLAGS", f"-j8 --jobserver-auth=fifo:{Path('jobs').resolve()}")
    monkeypatch.setattr("os.process_cpu_count", lambda: 4)
    monkeypatch.setattr(WorkerPool, "_run_worker", lambda _, finished: (started.append(True), finished.set()))
    with open("jobs", "r+b", buffering=0) as fifo:
        os.set_blocking(fifo.fileno(), False)
        fifo.write(tokens)
        compile_jobs([make_job(number) for number in range(4)], None)
        assert (fifo.read() or b"") == tokens
    assert len(started) == expected_count


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs Linux's /proc")
def test_no_worker_outlives_an_interrupted_build():
    write_file("a.js", PROGRAM.replace("COUNT", "8"))
    with subprocess.Popen([*JSVM, "a.js", "-j3"], env=build_environment(UNCACHED), stderr=subprocess.PIPE) as build:
        children = wait_until(lambda: list_children(build.pid))
        build.send_signal(signal.SIGINT)
        assert (build.wait(), build.stderr.read()) == (-signal.SIGINT, b"")
    wait_until(lambda: not any(map(is_running, children)))
    assert os.listdir() == ["a.js"]


def test_job_count_must_be_positive():
    assert "expected a positive integer" in run_jsvm("a.js", "-j0", status=2).stderr


@pytest.mark.parametrize("name", ["LIGHT", "QUICK"])
def test_cheaper_pipelines_give_the_right_result(name):
    script = f"""if True:
        from jsvm.cli import main
        from jsvm.codegen.budget import OptimizationBudget, Pipeline
        OptimizationBudget.get_pipeline = lambda self, function: Pipeline.{name}
        main()
    """
    write_file("a.mjs", PROGRAM.replace("COUNT", "8") + "console.log(`${measure(100)}`);")
    # Any JSVM_ variable gives the build a cache key of its own.
    done = run_command(sys.executable, "-c", script, "run", "a.mjs", env={"JSVM_TEST_PIPELINE": name})
    assert int(done.stdout) == len("w0,12.25;w1,12.375;w2,11.625;w3,11.75;w4,11.875;w5,12;w6,12.125")


def test_unused_exports_are_dropped_by_the_system_linker():
    write_file("a.js", "export function half(x) { return x / 2; }\nexport function wave(x) { return Math.sin(x); }")
    write_file("main.c", "double half(double);\nint main(void) { return (int)half(14); }")
    run_jsvm("a.js")
    run_command("cc", "main.c", "a.js.o", "-Wl,--gc-sections", "-lm", "-o", "main")
    symbols = run_command("nm", "main").stdout.split()
    assert "half" in symbols
    assert "wave" not in symbols
    assert subprocess.run(["./main"]).returncode == 7


def test_every_static_object_keeps_its_values_alive():
    declarations = "".join(f"const o{i} = {{ text: '' }}; all.push(o{i});\n" for i in range(40))
    fill = "for (let i = 0; i < all.length; i++) all[i].text = 'v' + i * 1.5;"
    churn = "let sum = 0; for (let i = 0; i < 200; i++) sum += `${i}x${i}`.length;"
    write_file("a.mjs", f"const all = [];\n{declarations}{fill}{churn} console.log(all.map((o) => o.text).join());")
    output = run_jsvm("run", "-O1", "a.mjs", env={"JSVM_GC_STRESS": "3"}).stdout
    assert output == ",".join(f"v{i * 1.5:g}" for i in range(40)) + "\n"


def test_precompiled_jobs_are_those_of_a_build(monkeypatch):
    """Only the core's hottest functions differ, by their pipeline, and those that are folded for the program."""
    target, names, jobs = Target.parse(), [], []
    write_file("a.js", PROGRAM.replace("COUNT", "8"))
    monkeypatch.setenv("JSVM_NO_CACHE", "1")
    monkeypatch.setattr(pipeline, "fold_constant_statics", lambda _: None)
    monkeypatch.setattr(WorkerPool, "precompile", lambda _, *name: names.append(name))
    monkeypatch.setattr(WorkerPool, "compile_jobs", lambda _, written: sys.exit(jobs.extend(written)))

    def build():
        options = CompilerOptions(target, job_count=1)
        with pipeline.start_workers(options) as workers:
            pipeline.compile_program(pipeline.load("a.js"), options, workers=workers).object_code()

    with pytest.raises(SystemExit):
        call_with_deep_stack(build)
    precompiler = Precompiler(target, Options(), 0)
    missed = set(jobs) - {precompiler.write_job(*name) for name in names}
    assert len(jobs) > 100
    assert sum(job.pipeline is not Pipeline.FULL for job in missed) < 10
