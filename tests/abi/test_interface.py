"""The C interface, from real C and C++ hosts that are built against the generated headers."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import require_tool

ROOT = Path(__file__).parents[2]
HOSTS = Path(__file__).parent / "interface"
CC = shutil.which("cc") or "clang"
CXX = shutil.which("c++") or "clang++"
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs GNU binutils or LeakSanitizer")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=60, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def jsvm(*arguments, stress=0):
    return run(sys.executable, "-m", "jsvm", *arguments, env={**os.environ, "JSVM_GC_STRESS": str(stress)}, cwd=ROOT)


def compile_text(working_directory, name, text, *flags):
    (working_directory / name).write_text(text)
    jsvm(working_directory / name, *flags)
    return working_directory / f"{name}.o"


def run_c(working_directory, body, *objects, declarations=""):
    (working_directory / "host.c").write_text(
        f"#include <stdio.h>\n{declarations}\nint main(void) {{ {body} return 0; }}\n"
    )
    run(CC, working_directory / "host.c", *objects, "-lm", "-o", working_directory / "host")
    return run(working_directory / "host")


@pytest.mark.parametrize("mode", ["-O0", "-O2", pytest.param("stressed", marks=linux_only)])
@pytest.mark.parametrize("host", ["values.c", "objects.cpp", "faults.c"])
def test_host(tmp_path, host, mode):
    stem, is_stressed = Path(host).stem, mode == "stressed"
    source = HOSTS / f"{stem}.js"
    jsvm(source, "-O2" if is_stressed else mode, "-o", tmp_path / "module.o", stress=int(is_stressed))
    jsvm(source, "--emit", "header", "-o", tmp_path / f"{stem}.h")
    compiler = [CC, "-std=c99"] if host.endswith(".c") else [CXX, "-std=c++17"]
    sanitiser = ["-fsanitize=address"] * is_stressed
    inputs = [HOSTS / host, tmp_path / "module.o", "-lm", "-pthread"]
    run(*compiler, *STRICT, *sanitiser, "-I", tmp_path, *inputs, "-o", tmp_path / "host")
    done = run(tmp_path / "host", *["stressed"] * is_stressed)
    assert done.stdout + done.stderr == ""
    if mode == "-O2":
        run(CC, "-std=c99", *STRICT, "-fsyntax-only", "-x", "c", tmp_path / f"{stem}.h")
        run(CXX, "-std=c++17", *STRICT, "-fsyntax-only", "-x", "c++", tmp_path / f"{stem}.h")
        run(
            require_tool("clang"),
            "-std=c99",
            *STRICT,
            "-fsyntax-only",
            "-include",
            tmp_path / f"{stem}.h",
            "-xc",
            os.devnull,
        )


def build_and_run(directory, host, *inputs, compiler=CC, runner=()):
    command = [require_tool(compiler), "-O2", "-I", directory, HOSTS / host, *inputs, "-lm", "-pthread"]
    run(*command, "-o", directory / "host")
    done = run(*runner, directory / "host", cwd=directory)
    assert done.stdout + done.stderr == ""


@pytest.fixture(scope="module")
def stacks_object(tmp_path_factory):
    directory = tmp_path_factory.mktemp("stacks")
    jsvm(HOSTS / "stacks.js", "-o", directory / "stacks.o", "--header", directory / "stacks.h")
    return directory / "stacks.o"


@linux_only
@pytest.mark.parametrize("compiler", [CC, "musl-gcc"])
def test_small_stacks_coroutines_and_fork(stacks_object, compiler):
    build_and_run(stacks_object.parent, "stacks.c", stacks_object, compiler=compiler)


@linux_only
def test_stacks_and_booleans_on_arm64(tmp_path):
    target = ["--target", "aarch64-linux-gnu"]
    jsvm(HOSTS / "stacks.js", *target, "-o", tmp_path / "stacks.o", "--header", tmp_path / "stacks.h")
    inputs = [tmp_path / "stacks.o", "-static", "-DEMULATED"]
    build_and_run(
        tmp_path, "stacks.c", *inputs, compiler="aarch64-linux-gnu-gcc", runner=[require_tool("qemu-aarch64")]
    )


@linux_only
def test_a_plugin_binds_to_its_own_exports_and_unloads_completely(stacks_object):
    directory = stacks_object.parent
    (directory / "plugin.c").write_text('#include "stacks.h"\ndouble call_step(double x) { return step(x); }\n')
    run(CC, "-shared", "-fPIC", directory / "plugin.c", stacks_object, "-lm", "-o", directory / "plugin.so")
    build_and_run(directory, "unload.c", "-ldl")


@linux_only
def test_heap_limits_and_floating_point_modes(tmp_path):
    jsvm(HOSTS / "modes.js", "-o", tmp_path / "modes.o", "--header", tmp_path / "modes.h")
    build_and_run(tmp_path, "modes.c", tmp_path / "modes.o")


@linux_only
def test_errors_interrupts_and_failed_results(tmp_path):
    jsvm(HOSTS / "orders.js", "-o", tmp_path / "orders.o", "--header", tmp_path / "orders.h")
    run(CC, "-std=c99", *STRICT, "-fsyntax-only", "-x", "c", tmp_path / "orders.h")
    build_and_run(tmp_path, "orders.cpp", tmp_path / "orders.o", *STRICT, "-fsanitize=address", compiler=CXX)


@linux_only
@pytest.mark.parametrize("is_stressed", [False, True])
def test_instances(tmp_path, is_stressed):
    outputs = ["-o", tmp_path / "instances.o", "--header", tmp_path / "instances.h"]
    jsvm(HOSTS / "instances.js", "--instances", "-O0" if is_stressed else "-O2", *outputs, stress=int(is_stressed))
    flags = ["-std=c99", *STRICT, *["-fsanitize=address"] * is_stressed, "-I", tmp_path]
    inputs = [HOSTS / "instances.c", tmp_path / "instances.o", "-lm", "-pthread"]
    run(CC, *flags, *inputs, "-o", tmp_path / "host")
    done = run(tmp_path / "host", *["stressed"] * is_stressed)
    assert done.stdout + done.stderr == ""
    run(require_tool("clang"), *flags, "-fsyntax-only", "-include", tmp_path / "instances.h", "-xc", os.devnull)


@pytest.mark.parametrize(
    "source", [ROOT / "examples" / "fibo.js", HOSTS / "classic-fibo.js"], ids=lambda each: each.stem
)
def test_fibo_links_with_no_flags(tmp_path, source):
    jsvm(source, "-o", tmp_path / "fibo.js.o")
    linked = run(CXX, ROOT / "c_harness" / "main.cpp", tmp_path / "fibo.js.o", "-o", tmp_path / "main")
    assert linked.stderr == ""
    assert run(tmp_path / "main").stdout == "fibo(9) is: 34\n"
    if sys.platform == "linux":
        assert int(run("size", tmp_path / "fibo.js.o").stdout.splitlines()[1].split()[3]) <= 4096


def test_arithmetic_imports_nothing(tmp_path):
    assert run("nm", "-u", compile_text(tmp_path, "add.js", "function add(a, b) { return a + b; }")).stdout == ""


def test_header_marks_what_takes_no_lock():
    header = jsvm(HOSTS / "values.js", "--emit", "header").stdout
    lock_free = [section.rpartition("*/")[2] for section in header.split("\n\n") if "Lock-free." in section]
    for name in ("plain", "dot", "scale", "fillEach"):
        assert any(f"{name}(" in prototype for prototype in lock_free), name
    assert not any("bump(" in prototype or "greet(" in prototype for prototype in lock_free)


def test_two_objects_keep_their_own_state(tmp_path):
    text = "const seen = []; export function add(x) { seen.push(x); return seen.length; }"
    first = compile_text(tmp_path, "first.js", text)
    second = compile_text(tmp_path, "second.js", text, "--prefix", "other_")
    body = 'add(1); add(2); printf("%g %g", add(3), other_add(1));'
    assert run_c(tmp_path, body, first, second, declarations="double add(double), other_add(double);").stdout == "3 1"


def test_top_level_code_runs_once_and_its_failure_sticks(tmp_path):
    good = compile_text(tmp_path, "good.js", 'console.log("started"); export const one = () => 1;')
    bad = compile_text(tmp_path, "bad.js", 'export const two = () => 2; console.log("once"); throw new Error("no");')
    body = 'puts("first"); one(); one(); two(); printf("%g ", two()); puts(bad_js_error());'
    declarations = "double one(void), two(void); const char *bad_js_error(void);"
    done = run_c(tmp_path, body, good, bad, declarations=declarations)
    assert done.stdout.startswith("first\nstarted\nonce\nnan ") and done.stdout.endswith("Error: no\n")
    assert done.stderr.count("Error: no\n") == 2


def test_errors_are_the_same_whether_formatted_at_compile_time_or_at_run_time(tmp_path):
    pure = """
        export function recurse(n) { return 1 + recurse(n + 1); }
        /** @param {Float64Array} données */ export const measure = (données) => données.length;
    """
    declarations = "double recurse(double), measure(void *, size_t); char *m_js_error(), *m_js_error_json();"
    report = "puts(m_js_error()); puts(m_js_error_json());"
    reports = []
    for text in pure, pure + "let total = 0; export const add = (x) => (total += x);":
        module = compile_text(tmp_path, "m.js", text)
        is_formatted_at_run_time = "describeFailure" in run("nm", module).stdout
        done = run_c(tmp_path, f"recurse(0); {report} measure(0, 1); {report}", module, declarations=declarations)
        assert is_formatted_at_run_time == (text != pure)
        reports.append([json.loads(line) if line[0] == "{" else line for line in done.stdout.splitlines()])
    assert reports[0] == reports[1] and [each["name"] for each in reports[0][1::2]] == ["RangeError", "TypeError"]


@linux_only
def test_a_backtrace_from_a_callback_or_the_error_handler_reaches_the_caller(tmp_path):
    text = """
        const seen = [];
        /** @param {() => void} callback */
        export function visit(callback) { seen.push(callback()); throw new Error(`call ${seen.length}`); }
    """
    declarations = """
        #include <execinfo.h>
        void visit(void (*)(void *), void *), trace_js_on_error(void (*)(const char *, void *), void *);
        void *caller;
        void search(void *context) {
          void *frames[32];
          for (int i = backtrace(frames, 32); i--;) if (frames[i] == caller) printf("%s ", (char *)context);
        }
        void handle(const char *message, void *context) { search(context); }
    """
    body = 'caller = __builtin_return_address(0); trace_js_on_error(handle, "handler"); visit(search, "callback");'
    done = run_c(tmp_path, body, compile_text(tmp_path, "trace.js", text), declarations=declarations)
    assert done.stdout == "callback handler "


def test_commonjs_exports(tmp_path):
    text = """
        function half(x) { return x / 2; }
        module.exports = { half, /** @param {string} s */ size(s) { return this.half(s.length); } };
        module.exports.limit = 7;
    """
    declarations = "double half(double), size(const char *), limit(void);"
    body = 'printf("%g %g %g", half(3), size("four"), limit());'
    assert run_c(tmp_path, body, compile_text(tmp_path, "lib.cjs", text), declarations=declarations).stdout == "1.5 2 7"


def test_a_borrowed_array_that_is_a_weak_key_is_not_mistaken_for_the_next(tmp_path):
    text = """
        const seen = new WeakSet();
        /** @param {Uint8Array} bytes @returns {boolean} */
        export function isNew(bytes) { return !seen.has(bytes) && seen.add(bytes).has(bytes); }
    """
    declarations = "_Bool isNew(unsigned char *, size_t);"
    body = 'unsigned char byte = 0; for (int i = 0; i < 3; i++) printf("%d", isNew(&byte, 1));'
    assert run_c(tmp_path, body, compile_text(tmp_path, "weak.js", text), declarations=declarations).stdout == "111"


def test_a_kept_array_that_the_heap_cannot_hold_becomes_empty(tmp_path):
    text = """
        let kept = null;
        /** @param {Uint8Array} bytes */
        export function keep(bytes) { kept = bytes; return 1; }
        export function size() { return kept.length; }
    """
    declarations = "double keep(char *, size_t), size(void); void big_js_set_heap_limit(size_t); char data[1 << 22];"
    body = 'big_js_set_heap_limit(1 << 20); printf("%g", keep(data, sizeof data)); printf(" %g", size());'
    done = run_c(tmp_path, body, compile_text(tmp_path, "big.js", text), declarations=declarations)
    assert (done.stdout, done.stderr) == ("nan 0", "RangeError: Out of memory\n")
