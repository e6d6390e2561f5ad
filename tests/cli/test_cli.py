"""The command line: its outputs, its options and its messages."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import (
    FIBO,
    JSVM,
    MAIN_CPP,
    TESTS,
    Terminal,
    find_cxx_compiler,
    require_package,
    require_tool,
    run_command,
    run_jsvm,
    write_file,
)

import jsvm as package

pytestmark = pytest.mark.usefixtures("working_directory")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="is about ELF files")

MAIN_C = '#include <stdio.h>\ndouble fibo(double);\nint main(void) { printf("fibo(9) is: %g\\n", fibo(9)); }\n'
GOLDEN = "fibo(9) is: 34\n"


@pytest.fixture
def fibo(working_directory):
    shutil.copy(FIBO, "fibo.js")


def link_and_run(*command):
    linked = run_command(*command, "-o", "main")
    assert linked.stdout + linked.stderr == ""
    return run_command("./main").stdout


def loaded_size(path):
    return int(run_command(require_tool("size"), path).stdout.splitlines()[1].split()[3])


@pytest.mark.parametrize("compiler", ["clang++", "g++", "cc"])
def test_compile_link_and_run(fibo, compiler):
    done = run_jsvm("fibo.js")
    assert (done.stdout, done.stderr) == ("Wrote fibo.js.o\n", "")
    host = [write_file("main.c", MAIN_C), "fibo.js.o", "-lm"] if compiler == "cc" else [MAIN_CPP, "fibo.js.o"]
    assert link_and_run(require_tool(compiler), *host) == GOLDEN


@pytest.mark.parametrize("flags", ["-O0", "-O1", "-O3", "-Os", "-g", "--cpu native"])
def test_options_keep_the_answer(fibo, flags):
    run_jsvm("fibo.js", *flags.split(), "-o", "other.o")
    assert link_and_run(find_cxx_compiler(), MAIN_CPP, "other.o") == GOLDEN


@on_linux
def test_fibo_is_small(fibo):
    run_jsvm("fibo.js")
    assert loaded_size("fibo.js.o") <= 4096


def test_arithmetic_imports_nothing():
    run_jsvm(write_file("add.js", "function add(a, b) { return a + b; }"))
    assert run_command(require_tool("nm"), "-u", "add.js.o").stdout == ""


def test_prefix_and_header(fibo):
    run_jsvm("fibo.js", "--prefix", "js_")
    write_file("fibo.h", run_jsvm("fibo.js", "--prefix", "js_", "--emit", "header").stdout)
    write_file("main.c", '#include <stdio.h>\n#include "fibo.h"\nint main(void) { printf("%g", js_fibo(10)); }\n')
    assert link_and_run(require_tool("cc"), "-Wall", "main.c", "fibo.js.o", "-lm") == "55"


@on_linux
@pytest.mark.parametrize(("kind", "name"), [("static", "libfibo.a"), ("shared", "libfibo.so")])
def test_libraries(fibo, working_directory, kind, name):
    assert run_jsvm("fibo.js", "--emit", kind).stdout == f"Wrote {name}\n"
    assert link_and_run(find_cxx_compiler(), MAIN_CPP, "-L.", "-lfibo", f"-Wl,-rpath,{working_directory}") == GOLDEN


@on_linux
def test_executable_is_small():
    assert run_jsvm(write_file("hello.js", 'console.log("hello");'), "--emit", "exe").stdout == "Wrote hello\n"
    assert run_command("./hello").stdout == "hello\n"
    assert loaded_size("hello") < 8192


@pytest.mark.parametrize(
    ("kind", "sign"),
    [
        ("tokens", r"1:10\tname\tfibo"),
        ("ast", r'"type": "FunctionDeclaration"'),
        ("ir", r"(?m)^function fibo"),
        ("llvm", r"define .*double @fibo\(double"),
        ("asm", r"(?m)^_?fibo:"),
        ("header", r"double fibo\(double n\);"),
    ],
)
def test_text_goes_to_standard_output_or_a_file(fibo, kind, sign):
    text = run_jsvm("fibo.js", "--emit", kind).stdout
    assert re.search(sign, text)
    assert os.listdir() == ["fibo.js"]
    assert run_jsvm("fibo.js", "--emit", kind, "-o", "out.txt").stdout == "Wrote out.txt\n"
    assert Path("out.txt").read_text() == text


def test_bitcode(fibo):
    from llvmlite import binding

    run_jsvm("fibo.js", "--emit", "bc")
    assert not binding.parse_bitcode(Path("fibo.js.bc").read_bytes()).get_function("fibo").is_declaration


def test_linker_is_named_by_cc():
    write_file("my cc", f'#!/bin/sh\necho "$1" > used\nshift\nexec {require_tool("cc")} "$@"\n').chmod(0o755)
    run_jsvm(write_file("a.js", "console.log(1);"), "--emit", "exe", env={"CC": "'./my cc' --marker"})
    assert (Path("used").read_text(), run_command("./a").stdout) == ("--marker\n", "1\n")


@pytest.mark.parametrize(
    ("kind", "env", "message"),
    [
        ("exe", {"PATH": "/nonexistent", "CC": ""}, "needs a C compiler"),
        ("static", {"PATH": "/nonexistent", "AR": ""}, "needs an archiver"),
        ("shared", {"CC": "no-such-compiler"}, "cannot run 'no-such-compiler'"),
        ("exe", {"CC": "false"}, "'false' failed with status 1"),
    ],
)
def test_missing_or_failing_tools(fibo, kind, env, message):
    assert message in run_jsvm("fibo.js", "--emit", kind, env=env, status=1).stderr
    assert os.listdir() == ["fibo.js"]


def test_uncaught_error_names_its_line():
    write_file("a.js", 'console.log("before");\nthrow new RangeError("too far");\n')
    run_jsvm("a.js", "--emit", "exe")
    for done in run_jsvm("run", "a.js", status=1), run_command("./a", status=1):
        assert done.stdout == "before\n"
        assert re.search(r"a\.js:2\b.*RangeError: too far", done.stderr)


def test_run_recurses_deeply_and_catches_overflow():
    text = """
        function depth(n) { return n === 0 ? 0 : 1 + depth(n - 1); }
        function endless(n) { return endless(n + 1) + endless(n + 2); }
        console.log(depth(10000));
        try { console.log(endless(0)); } catch (error) { console.log(error.name); }"""
    assert run_jsvm("run", write_file("a.js", text)).stdout == "10000\nRangeError\n"


def test_run_has_no_host():
    write_file("a.mjs", 'import { read_sensor } from "jsvm:host";\nconsole.log(read_sensor());\n')
    assert "a.mjs:1:10: error: there is no host to supply 'read_sensor'" in run_jsvm("run", "a.mjs", status=1).stderr


def test_one_warning_lists_every_unsupported_feature():
    library = "exports.f = (x) => x > 0 ? x : x < 0 ? require('fs') : Atomics.pause();\n"
    write_file("node_modules/old/lib/index.js", library)
    write_file("a.mjs", 'import old from "old/lib/index.js";\nexport function f(x) { return old.f(x); }\n')
    assert run_jsvm("a.mjs", "-O0", "-Werror", status=1).stderr.startswith("jsvm: error: an unsupported feature")
    assert not os.path.exists("a.mjs.o")
    messages = run_jsvm("a.mjs", "-O0").stderr
    assert messages.count("warning:") == 1
    for feature in ("the module 'fs'", "Atomics"):
        assert re.search(rf"index\.js:1:\d+: note: {feature} is not supported \(at old/lib/index\.js:1\)", messages)


def test_a_trap_that_initialization_always_reaches_is_an_error():
    library = "if (Math.random() > 1) throw new Error();\nexports.read = (() => require('fs'))().readFileSync;\n"
    write_file("node_modules/files/index.js", library)
    write_file("a.mjs", 'import "files";\nexport const f = (x) => x;\n')
    messages = run_jsvm("a.mjs", status=1).stderr
    assert re.search(r"index\.js:2:\d+: error: the module 'fs' is not supported, .* always reaches it", messages)
    write_file("b.js", 'if (Math.random() > 1) require("files");\nthrow "own";\n')
    assert "error:" not in run_jsvm("b.js", "--emit", "ir", "-O0").stderr


def test_code_from_strings_throws_in_a_package():
    library = """for (const make of [() => eval("1"), () => new Function("a", "return a")]) {
      try { make(); } catch (error) { console.log(`${error instanceof EvalError} ${eval(1)}`); }
    }"""
    write_file("node_modules/probe/index.js", library)
    result = run_jsvm("run", "-O0", write_file("a.js", 'require("probe");'))
    assert result.stdout == "true 1\n" * 2
    assert re.search(r"warning: .* throws an EvalError \(at probe/index\.js:1\)", result.stderr)


def test_process_env():
    library = """if (process.env.MODE !== "production") require("fs");
    const { OTHER = "unset" } = process.env;
    process.env.LATER = "set";
    module.exports = `${typeof process} ${OTHER} ${process.env.LATER}`;"""
    write_file("node_modules/settings/index.js", library)
    write_file("a.js", 'console.log(`${require("settings")} ${process.env.TEXT}`);')
    assert "pass --env TEXT=VALUE" in run_jsvm("check", "a.js", status=1).stderr
    result = run_jsvm("run", "-O0", "-Werror", "a.js", "--env", "MODE=production", "--env", "TEXT=a=\U0001f600")
    assert result.stdout == "undefined unset set a=\U0001f600\n"
    assert "always reaches" in run_jsvm("run", "-O0", "-Werror", "a.js", "--env", "TEXT=", status=1).stderr


def test_the_start_of_an_unsupported_name_is_not_warned_of():
    write_file("a.mjs", 'export const f = (x) => [x]["constructor".trim()]["from".trim()]([x]).length;\n')
    assert "fromAsync" not in run_jsvm("a.mjs").stderr


def test_estree_round_trip():
    write_file("a.js", "const [x, y = 2] = [1];\nconsole.log(`${x + y}`, 1e999, '\\ud800'.length);\n")
    run_jsvm("a.js", "--emit", "ast", "-o", "a.json")
    write_file("sorted.json", json.dumps(json.loads(Path("a.json").read_text()), sort_keys=True))
    assert run_jsvm("run", "sorted.json").stdout == "3 Infinity 1\n"


def test_estree_from_acorn(fibo):
    require_package("acorn")
    write_file(
        "fibo.json",
        run_command(require_tool("node"), TESTS / "node_modules/acorn/bin/acorn", "--ecma2022", "fibo.js").stdout,
    )
    run_jsvm("fibo.json")
    assert link_and_run(find_cxx_compiler(), MAIN_CPP, "fibo.json.o") == GOLDEN


def test_malformed_estree_gives_its_path():
    write_file("a.json", '{"type": "Program", "sourceType": "script", "body": [{"type": "IfStatement"}]}')
    assert "body[0]" in run_jsvm("a.json", status=1).stderr


def test_check_reports_every_error_and_writes_nothing():
    write_file("a.js", "eval('1');\nconsol.log(1);\n")
    write_file("b.js", "let let;\n")
    done = run_jsvm("check", "a.js", "b.js", "missing.js", status=1)
    assert re.findall(r"(?m)^(\S+\.js:\d+):\d+: error", done.stderr) == ["a.js:1", "a.js:2", "b.js:1"]
    assert "cannot read 'missing.js'" in done.stderr
    assert sorted(os.listdir()) == ["a.js", "b.js"]


def test_check_warnings():
    write_file("a.js", "export function f(x) {\n  const unused = 1;\n  return x;\n}\n")
    assert run_jsvm("check", "a.js", "a.js").stderr.count("a.js:2:9: warning:") == 1
    assert "a.js:2:9: error:" in run_jsvm("check", "-Werror", "a.js", status=1).stderr
    (found,) = json.loads(run_jsvm("check", "a.js", "--format", "json").stdout)
    assert (found["severity"], found["file"], found["line"], found["column"]) == ("warning", "a.js", 2, 9)


def test_check_covers_the_interface():
    write_file("a.js", "export function round(x) { return x; }\n")
    assert "--prefix" in run_jsvm("check", "a.js", status=1).stderr
    assert run_jsvm("check", "a.js", "--prefix", "my_").stderr == run_jsvm("check", "a.js", "--no-exports").stderr == ""


def test_disabled_pass_does_not_run(fibo):
    shown = run_jsvm("fibo.js", "--disable-pass", "recursion", "--dump-after", "all", "--emit", "ir").stderr
    assert "; after integers" in shown
    assert "; after recursion" not in shown
    assert "the pass 'expand' is required" in run_jsvm("fibo.js", "--disable-pass", "expand", status=2).stderr


def test_dumps_and_timings(fibo):
    name = "specialise"
    shown = run_jsvm("fibo.js", "--dump-after", name, "--time-passes").stderr
    assert set(re.findall(r"(?m)^; after (.*)\nfunction ", shown)) == {name}
    assert {"parse", name, "generate code", "total"} <= set(re.findall(r"(?m)^ *[\d.]+ ms +[\d.]+% +(.*)", shown))


def test_explain():
    write_file(
        "a.js", "export function sum(n) {\n  let s = 0;\n  for (let i = 0; i < n; i++) s += i;\n  return s;\n}\n"
    )
    assert re.search(r"(?m)^a\.js:\d+:\d+: note: ", run_jsvm("a.js", "--explain").stderr)


def test_version_and_help():
    assert run_jsvm("--version").stdout == f"jsvm {package.__version__}\n"
    assert all(word in run_jsvm("--help").stdout for word in ("jsvm run", "jsvm repl", "--emit", "shared", "example"))
    assert "-Werror" in run_jsvm("check", "--help").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "FILE"),
        ("run", "FILE"),
        ("fibo.js --fast", "--fast"),
        ("fibo.js -O9", "'9'"),
        ("fibo.js --emit wasm", "header"),
        ("fibo.js --target vax", "arm64-apple-ios"),
        ("fibo.js --cpu z80", "native"),
        ("fibo.js --dump-after nothing", "no pass named 'nothing'"),
        ("fibo.js --emit asm -MD", "needs an output file"),
        ("fibo.js -MD -o out.d", "both the output and the depfile"),
    ],
)
def test_wrong_usage(fibo, words, message):
    done = run_jsvm(*words.split(), status=2)
    assert done.stderr.startswith("jsvm: error: ") and message in done.stderr
    assert os.listdir() == ["fibo.js"]


def test_colour_only_on_a_terminal():
    write_file("a.js", "let x = ;")
    assert "\x1b" not in run_jsvm("a.js", status=1).stderr
    for env, has_colour in ({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False):
        with Terminal(*JSVM, "a.js", env=env) as terminal:
            status, shown = terminal.finish()
        assert (status, "\x1b[" in shown) == (1, has_colour)


def test_slow_build_shows_its_stage():
    os.mkfifo("slow.js")  # Reading it takes as long as this test likes.
    with Terminal(*JSVM, "slow.js", "--emit", "header", "-o", "slow.h") as terminal:
        terminal.read_until(r"jsvm: parse \(\d+ s\)")
        write_file("slow.js", FIBO.read_text())
        status, shown = terminal.finish()
    assert status == 0
    assert shown.endswith("\r\x1b[KWrote slow.h\n")


ODD_NAME = "odd name #1 $x: (é).mjs"
BUILD_FILES = {
    "make": ("Makefile", "out.o:\n\t{command}\n-include out.d\n"),
    "ninja": ("build.ninja", "rule js\n  command = {command}\n  depfile = out.d\n  deps = gcc\nbuild out.o: js\n"),
}


@pytest.mark.parametrize("builder", BUILD_FILES)
def test_depfile_drives_a_build_tool(builder):
    def builds():
        return "Wrote out.o" in run_command(require_tool(builder)).stdout

    dependency = write_file(ODD_NAME, "export const k = 2;\n")
    specifier = ODD_NAME.replace("#", "%23")
    patched = write_file("p_patch_hash=1/p.mjs", "")  # As pnpm names a patched package.
    write_file(
        "a.mjs", f'import "./{patched}"; import {{ k }} from "./{specifier}";\nexport const twice = (x) => k * x;'
    )
    name, template = BUILD_FILES[builder]
    write_file(name, template.format(command=subprocess.list2cmdline([*JSVM, "a.mjs", "-MD", "-o", "out.o"])))
    assert builds()
    assert not builds()
    dependency.write_text("export const k = 3;\n")
    assert builds()
    patched.write_text("export {};\n")
    assert builds()
    dependency.unlink()
    write_file("a.mjs", "export const twice = (x) => 2 * x;\n")
    assert builds()


def test_depfile_rejects_a_name_that_make_would_run():
    write_file("a;touch ran.js", "function f() {}")
    assert "can't name" in run_jsvm("a;touch ran.js", "-o", "a.o", "-MD", status=1).stderr
    assert os.listdir() == ["a;touch ran.js"]
