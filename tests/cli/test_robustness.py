"""Whatever happens around a build, it leaves no broken file and prints no traceback; and its output never varies."""

import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import FIBO, JSVM, Terminal, build_environment, run_jsvm, write_file

pytestmark = pytest.mark.usefixtures("working_directory")
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")

MODULES = {
    "shapes.mjs": "export class Box { constructor(w, h) { this.w = w; this.h = h; } area() { return this.w; } }",
    "main.mjs": """
        import { Box } from "./shapes.mjs";
        export function total(n) {
          const boxes = new Map();
          for (let i = 0; i < n; i++) boxes.set("box" + (i % 7), new Box(i, 2));
          if (n < 0) throw new RangeError("negative");
          return [...boxes.values()].reduce((sum, box) => sum + box.area(), 0);
        }""",
}


def test_output_is_the_same_whatever_the_seed_directory_and_cache(working_directory):
    def build(place, seed, cache):
        for name, text in MODULES.items():
            write_file(working_directory / place / name, text)
        run_jsvm("main.mjs", cwd=working_directory / place, env={"PYTHONHASHSEED": seed, "JSVM_CACHE_DIR": str(cache)})
        return (working_directory / place / "main.mjs.o").read_bytes()

    cache = working_directory / "cache"
    cold = build("one", "1", cache)
    assert build("another/deeper", "2", cache) == cold
    entries = list(cache.iterdir())
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-9])
    assert build("one", "3", cache) == cold
    assert build("one", "4", Path(os.devnull) / "impossible") == cold


def test_parallel_builds_share_a_cache_and_an_output(working_directory):
    env = build_environment({"JSVM_CACHE_DIR": str(working_directory / "cache")})
    builds = [subprocess.Popen([*JSVM, FIBO, "-o", "same.o"], env=env, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [build.wait() for build in builds] == [0, 0, 0]
    run_jsvm(FIBO, "-o", "alone.o")
    assert Path("same.o").read_bytes() == Path("alone.o").read_bytes()
    assert sorted(os.listdir()) == ["alone.o", "cache", "same.o"]


@pytest.mark.parametrize(
    "words", ["-o a.mjs", "-o ./sub/../a.mjs", "-o link", "-o hard", "-o k.json", "-o unrelated.js", "-MF a.mjs"]
)
def test_sources_are_never_overwritten(words):
    write_file("a.mjs", 'import k from "./k.json" with { type: "json" };\nexport const f = () => k;\n')
    write_file("k.json", "1")
    write_file("unrelated.js", "// Kept.\n")
    os.mkdir("sub")
    os.symlink("a.mjs", "link")
    os.link("a.mjs", "hard")
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    assert "would overwrite" in run_jsvm("a.mjs", *words.split(), status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_executable_does_not_replace_a_source_without_a_suffix():
    assert "would overwrite" in run_jsvm(write_file("script", "console.log(1);"), "--emit", "exe", status=2).stderr


def test_failed_write_keeps_the_old_output():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    write_file("out.o", "old")
    env = {"PYTHONDONTWRITEBYTECODE": "1", "JSVM_CACHE_DIR": str(Path(os.devnull) / "none")}
    assert "cannot write 'out.o'" in run_jsvm(FIBO, "-o", "out.o", preexec_fn=limit_file_size, env=env, status=1).stderr
    assert (os.listdir(), Path("out.o").read_text()) == (["out.o"], "old")


@needs_dev_full
@pytest.mark.parametrize("words", ["a.js --emit tokens", "run a.js"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_full_disk(words, unbuffered):
    write_file("a.js", "console.log(1);")
    with open("/dev/full", "w") as full:
        done = run_jsvm(*words.split(), stdout=full, env={"PYTHONUNBUFFERED": unbuffered}, status=1)
    assert "cannot write to standard output" in done.stderr


@pytest.mark.parametrize("words", ["a.js --emit ast", "run a.js"])
def test_closed_pipe(words):
    write_file("a.js", "for (;;) console.log(1);")
    reader, writer = os.pipe()
    os.close(reader)
    assert run_jsvm(*words.split(), stdout=writer, status=-signal.SIGPIPE).stderr == ""
    os.close(writer)


def test_closed_standard_output():
    run_jsvm(FIBO, "-o", "out.o", preexec_fn=lambda: os.close(1))
    assert b"Wrote" not in Path("out.o").read_bytes()


def test_ctrl_c_ends_an_endless_program():
    with Terminal(*JSVM, "run", write_file("a.js", 'console.log("started");\nfor (;;);')) as terminal:
        terminal.read_until("started\n")
        terminal.type("\x03")
        assert terminal.finish() == (-signal.SIGINT, "^C")


def test_ctrl_c_ends_a_build():
    os.mkfifo("slow.js")
    with Terminal(*JSVM, "slow.js") as terminal, open("slow.js", "w"):
        terminal.type("\x03")
        status, shown = terminal.finish()
    assert (status, os.listdir()) == (-signal.SIGINT, ["slow.js"])
    assert "Traceback" not in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.js"], "cannot read 'missing.js'"),
        (["missing.json"], "cannot read 'missing.json'"),
        (["."], "cannot read '.'"),
        (["binary.js"], "binary.js:1:1: error"),
        (["binary.json"], "binary.json:1:1: error"),
        ([FIBO, "-o", "nowhere/out.o"], "cannot write 'nowhere/out.o'"),
        ([FIBO, "-o", "."], "cannot write '.'"),
    ],
)
def test_bad_files(words, message):
    for name in "binary.js", "binary.json":
        Path(name).write_bytes(bytes(range(256)))
    assert message in run_jsvm(*words, status=1).stderr


@pytest.mark.parametrize("name", ["-dash.js", "@at, 'quoted\".js", os.fsdecode(b"latin\xe9.js")])
def test_odd_file_names(name):
    shutil.copy(FIBO, name)
    for kind in "obj", "shared", "static":
        assert Path(run_jsvm("-g", "--emit", kind, "--", name).stdout.removeprefix("Wrote ").rstrip("\n")).is_file()


def test_deep_nesting_has_room():
    write_file("a.js", f"let x = 1;\nconsole.log({' + '.join(['x'] * 3000)}, {'(' * 3000}x{')' * 3000});\n")
    assert run_jsvm("run", "a.js").stdout == "3000 1\n"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_push_past_the_longest_array_ends_the_call(level):
    program = "const list = []; list.length = 2 ** 32 - 2; console.log(list.push(1)); console.log(list.push(2));"
    done = run_jsvm("run", level, write_file(Path("a.js"), program), status=1)
    assert done.stdout == "4294967295\n"
    assert "RangeError: Invalid array length" in done.stderr
