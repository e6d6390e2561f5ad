"""The Python interface, used in this process as a program would use it."""

import copy
import ctypes
import gc
import inspect
import math
import os
import signal
import sys
import threading
import time
import weakref
from array import array
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import greenlet
import numpy
import pytest
from harness import FIBO, TESTS, TIMEOUT, run_command, write_file

import jsvm

pytestmark = pytest.mark.filterwarnings("error::jsvm.CompileWarning")

LIBRARY = TESTS / "python" / "library.js"
LABEL = {"shown": True, "name": "né", "at": {"x": 1, "y": 2}}


@pytest.fixture(scope="module")
def js():
    return jsvm.load(LIBRARY)


def ignore(*_):
    pass


def raiser(exception):
    def function(*_):
        raise exception

    return function


def test_scalars(js):
    assert jsvm.load(FIBO).fibo(9) == 34
    assert (js.add(1, 2.5), js.add(True, numpy.float32(2)), js.add(-1, -1.0), js.round(2.5)) == (3.5, 3, -2, 3)
    assert math.isnan(js.add(math.nan, 1))
    assert getattr(js, "not")(0) is True and getattr(js, "not")(True) is False
    assert js.greet("é😀") == "é😀 has 3 units"
    assert (str(inspect.signature(js.add)), js.add.__doc__) == ("(a, b)", "Adds two numbers.")


def test_arrays(js):
    grid = numpy.ones((2, 3))
    assert js.scale(grid, 2) is None and (grid == 2).all()
    for data in array("d", [1, 2]), (ctypes.c_double * 2)(1, 2), memoryview(array("d", [0, 1, 2]))[1:]:
        js.scale(data, 3)
        assert list(data) == [3, 6]
    js.scale(numpy.empty(0), 1)
    wide = numpy.zeros(2, numpy.int32)
    js.widen(b"\1\2", wide)  # Read-only, and never written.
    assert list(wide) == [-1, -2]
    assert js.narrowed(numpy.frombuffer(array("d", [0.5]).tobytes())) == array("f", [0.5])
    assert js.narrowed(array("d")) == array("f")
    assert js.reversed(range(3)) == js.reversed(b"\0\1\2") == js.reversed(numpy.arange(6)[::2] / 2) == [2, 1, 0]
    assert js.reversed([]) == []


def test_a_kept_array_is_copied_and_its_buffer_released(js):
    data = array("d", [7])
    js.keep(data)
    data[0] = 8
    data.extend(range(1000))
    assert js.keep(data) == 7
    with pytest.raises(TypeError):
        js.scale(data, "2")
    data.extend(range(1000))  # Rejected while any view of it is held.


def test_records(js):
    flipped = {"shown": False, "name": "né!", "at": {"x": 2, "y": 1}}
    assert js.flip(LABEL) == js.flip(SimpleNamespace(**LABEL)) == flipped


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda js: js.add(1), TypeError, r"add\(\) takes 2 arguments \(1 given\)"),
        (lambda js: js.add(1, "2"), TypeError, r"add\(\) argument 'b' must be a number, not str"),
        (lambda js: js.add(1, 10**400), OverflowError, "too large"),
        (lambda js: js.greet(b"x"), TypeError, "must be a str, not bytes"),
        (lambda js: js.scale([1.0], 2), TypeError, "must be an array or buffer of float64, not list"),
        (lambda js: js.scale(numpy.ones(2, "int64"), 2), TypeError, "'data' must hold float64, not int64"),
        (lambda js: js.scale(numpy.ones(2, ">f8"), 2), TypeError, "must hold float64"),
        (lambda js: js.scale(numpy.ones(4)[::2], 2), TypeError, "strided"),
        (lambda js: js.scale(numpy.ones((2, 3)).T, 2), TypeError, "strided"),
        (lambda js: js.scale(numpy.frombuffer(bytes(8)), 2), TypeError, "read-only"),
        (lambda js: js.widen(b"\1", numpy.frombuffer(bytes(4), "int32")), TypeError, "'to' may be written"),
        (lambda js: js.scale(numpy.frombuffer(bytearray(9), offset=1), 2), TypeError, "aligned"),
        (lambda js: js.reversed([1, None]), TypeError, "item 1 of reversed.* must be a number"),
        (lambda js: js.reversed("12"), TypeError, "iterable of numbers"),
        (lambda js: js.flip({**LABEL, "at": {"x": 1}}), TypeError, "field 'at' of flip.* lacks the field 'y' of Point"),
        (lambda js: js.twice(3, 1), TypeError, "must be callable, not int"),
        (lambda js: js.twice(str, 1), TypeError, "the result of 'f' must be a number, not str"),
        (lambda js: js.Account.total(js.counter(1), None), TypeError, "'first' must be .* Account"),
        (lambda js: js.Account("a", ignore).deposit(), TypeError, r"Account.deposit\(\) takes 1 argument \(0 given\)"),
        (lambda js: copy.copy(js.counter(1)), TypeError, "can't be copied"),
        (lambda js: setattr(js, "cleanups", 1), AttributeError, "setter"),
    ],
)
def test_rejected_arguments(js, call, kind, message):
    with pytest.raises(kind, match=message):
        call(js)


def test_callbacks(js):
    assert js.twice(lambda x: js.twice(lambda y: y + 1, x) * 2, 1) == 16

    def label(text, data, at):
        data[1] = 9
        return {"shown": True, "name": text * data[0], "at": at}

    assert js.describe(label) == "é 4 9"
    assert js.rescue(lambda: "ü") == "ü"


def test_exceptions_in_callbacks(js):
    error = KeyError("mine")
    with pytest.raises(KeyError) as caught:
        js.twice(lambda x: js.twice(raiser(error), x), 1)
    assert caught.value is error
    before = js.cleanups
    assert "the callback 'f' raised" in js.rescue(raiser(error))
    assert js.cleanups == before + 1
    with pytest.raises(KeyboardInterrupt):
        js.rescue(raiser(KeyboardInterrupt()))
    with pytest.raises(jsvm.JavaScriptError):
        js.fail(1)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_signal_that_comes_while_javascript_runs(monkeypatch):
    js = jsvm.compile("""
        function spin() { const end = performance.now() + 200; while (performance.now() < end); return 1; }
        /** @param {(x: number) => number} f */
        export function callBack(f) { try { return f(spin()); } catch { return 0; } }
        export function print() { console.log(spin()); console.log("more"); return 1; }
    """)
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for call in (lambda: js.callBack(abs), js.print):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.005)
                call()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    with monkeypatch.context() as patch, pytest.raises(BrokenPipeError):
        patch.setattr(sys, "stdout", SimpleNamespace(write=raiser(BrokenPipeError())))
        js.print()


def test_the_exception_that_javascript_lets_through_is_raised():
    js = jsvm.compile("""
        /** @param {() => number} f @param {() => number} g */
        export function cleanUp(f, g) { try { return f(); } finally { try { g(); } catch {} } }
        /** @param {() => number} f */
        export function wrap(f) { try { return f(); } catch (error) { throw new RangeError(`failed: ${error}`); } }
        export function fail() { throw new Error("other"); }
    """)
    for cleanup in (raiser(ValueError()), js.fail):
        with pytest.raises(KeyError):
            js.cleanUp(raiser(KeyError()), cleanup)
    with pytest.raises(jsvm.JavaScriptError) as caught:
        js.wrap(raiser(KeyError()))
    assert (caught.value.name, type(caught.value.__cause__)) == ("RangeError", KeyError)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_runaway_recursion_through_python(js):
    def again(x):
        return js.twice(again, x)

    with pytest.raises((RecursionError, jsvm.JavaScriptError)):
        again(1)
    assert js.twice(abs, -1) == 1


def test_classes_and_closures(js):
    seen, opened = [], js.Account.opened
    with js.Account("Ann", lambda balance: seen.append(balance)) as account:
        gc.collect()
        same = account.deposit(5).deposit(1)
        assert (account.owner, same.balance, seen) == ("Ann", 6, [5, 6])
        assert (js.Account.total(account, same), js.Account.opened) == (12, opened + 1)
    with pytest.raises(ValueError, match="released"):
        account.deposit(1)
    with pytest.raises(jsvm.JavaScriptError, match="expired"):
        same.deposit(1)
    count = js.counter(2)
    assert (count(), count(), js.counter(5)()) == (2, 4, 5)


def test_members_that_share_a_name():
    js = jsvm.compile("""
        export class Note {
          constructor() { this.release = 2; this.size = 3; }
          static size() { return 4; }
          static zero = 5;
          zero() { return 6; }
        }
        export class Build { static release = 7; }
    """)
    with js.Note() as note:
        assert (note.release, note.size, js.Note.size(), js.Note.zero, note.zero()) == (2, 3, 4, 5, 6)
    with pytest.raises(ValueError, match="released"):
        note.zero()
    assert (js.Build.release, js.Build().release()) == (7, None)


def test_a_cycle_through_a_callback_is_collected(js):
    class Owner:
        def notify(self, balance):
            pass

    owner = Owner()
    owner.account = js.Account("x", owner.notify)
    reference = weakref.ref(owner)
    del owner
    gc.collect()
    assert reference() is None


def test_javascript_errors(js, capfd):
    def failure(call, *arguments):
        with pytest.raises(jsvm.JavaScriptError) as caught:
            call(*arguments)
        return caught.value

    error = failure(js.Account("a", ignore).deposit, -1)
    assert (error.name, error.message) == ("RangeError", "a deposit: not negative")
    assert error.location.startswith("library.js:")
    assert (failure(js.fail, 0).name, failure(js.fail, 0).message) == (None, "Uncaught text: 1")
    assert [failure(js.fail, kind).name for kind in (1, 2)] == ["TypeError", "RangeError"]
    assert js.fibo(10) == 55
    assert capfd.readouterr().err == ""


def test_host_functions_output_and_top_level_code(capsys):
    source = """
        import { log } from "jsvm:host";
        /** @type {(key: string) => string} */
        import { lookUp } from "jsvm:host";
        console.log(lookUp("start"));
        let count = 0;
        export function next(x) { console.error("é"); log(Math.log(x)); return ++count; }
    """
    logged = []
    print("before")
    first, second = (jsvm.compile(source, host={"log": logged.append, "lookUp": str.upper}) for _ in range(2))
    assert (first.next(1), first.next(math.e), second.next(1), logged) == (1, 2, 1, [0, 1, 0])
    assert capsys.readouterr() == ("before\nSTART\nSTART\n", "é\n" * 3)
    with pytest.raises(KeyError, match="start"):
        jsvm.compile(source, host={"log": ignore, "lookUp": {}.__getitem__})
    with pytest.raises(jsvm.CompileError, match="no host function 'lookUp'"):
        jsvm.compile(source, host={"log": ignore})
    with pytest.raises(jsvm.JavaScriptError, match="TypeError"):
        jsvm.compile("null.x; export const f = () => 1;", level=0)


def test_compile_errors(working_directory):
    with pytest.raises(jsvm.CompileError) as caught:
        jsvm.compile("let a;\nlet b = ;", "rule.js")
    (diagnostic,) = caught.value.diagnostics
    assert str(diagnostic.span) == "rule.js:2:9"
    with pytest.raises(jsvm.CompileError, match="cannot read"):
        jsvm.load("missing.js")


def test_a_long_call_releases_the_gil(js):
    flags, results = array("i", [0, 0]), []
    thread = threading.Thread(target=lambda: results.append(js.spin(flags, 2e8)))
    thread.start()
    while not flags[0]:
        time.sleep(0.001)
    flags[1] = 1
    thread.join()
    assert results == [1]


def test_threads_do_not_deadlock_on_the_lock(js):
    def slowly(x):
        time.sleep(0)
        return js.counter(x)() + 1

    def work():
        totals.append(sum(js.twice(slowly, n) + len(js.greet("")) + js.cleanups * 0 for n in range(200)))

    totals = []
    threads = [threading.Thread(target=work, daemon=True) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(TIMEOUT)
    assert totals == [sum(range(200)) + 200 * 14] * 8


@pytest.mark.usefixtures("js")
def test_memory_stays_flat():
    assert int(run_command(sys.executable, TESTS / "python" / "churn.py", LIBRARY).stdout) < 2048


def test_loading_leaves_the_interpreter_unchanged():
    seen = set()
    nested = "[" * 400 + "1" + "]" * 400
    jsvm.compile(
        f"export const f = () => {nested}.length;",
        level=0,
        passes=[lambda _: seen.add((sys.getrecursionlimit(), gc.isenabled()))],
    )
    assert seen == {(sys.getrecursionlimit(), True)}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_unreachable_module_releases_its_heap():
    def get_resident_megabytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20

    source = "const kept = []; export class Block { constructor() { kept.push(new Uint8Array(2e7).fill(1)); } "
    source += "count() { return kept.length; } }"
    block = jsvm.compile(source).Block()
    gc.collect()
    before = get_resident_megabytes()
    for _ in range(10):
        cycle = [jsvm.compile(source).Block()]
        cycle.append(cycle)
        gc.collect()
    assert get_resident_megabytes() - before < 60
    assert block.count() == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_children_have_their_own_random_sequences():
    js = jsvm.compile("export const drawRandom = () => Math.random();")
    js.drawRandom()
    reader, writer = os.pipe()
    for _ in range(3):
        if (child := os.fork()) == 0:
            os.write(writer, array("d", [js.drawRandom()]))
            os._exit(0)
        os.waitpid(child, 0)
    assert len({js.drawRandom(), *array("d", os.read(reader, 24))}) == 4


def test_calls_interleave_when_callbacks_switch_greenlets():
    js = jsvm.load(TESTS / "abi" / "interface" / "stacks.js")
    results = []

    def run(seed):
        results.append(js.sumAcrossCallback(seed, lambda: greenlet.getcurrent().parent.switch()))

    tasks = [greenlet.greenlet(partial(run, seed)) for seed in range(3)]
    while not all(task.dead for task in tasks):
        for task in tasks:
            task.switch()
    assert results == [499500 + 1000 * seed for seed in range(3)]


def test_the_cache_follows_content(working_directory):
    def load():
        script = (
            "import jsvm, sys; print(jsvm.load('main.js').f(), 'jsvm.infer' in sys.modules, 'numpy' in sys.modules)"
        )
        return run_command(
            sys.executable, "-c", script, env={"JSVM_CACHE_DIR": str(working_directory / "cache")}
        ).stdout.split()

    write_file("main.js", "const k = require('./k'); exports.f = () => k.value;")
    write_file("k/index.js", "exports.value = 1;")
    assert load() == ["1.0", "True", "False"]
    write_file("k/index.js", "exports.value = 1;")
    assert load() == ["1.0", "False", "False"]
    write_file("k/index.js", "exports.value = 2;")
    assert load()[0] == "2.0"
    write_file("k.js", "exports.value = 3;")  # Now found first.
    assert load()[0] == "3.0"


def test_importing_is_cheap():
    assert (
        run_command(sys.executable, "-c", "import jsvm, sys; print([m for m in sys.modules if 'jsvm.' in m])").stdout
        == "[]\n"
    )


def test_stages(working_directory):
    from jsvm.ir import ops
    from jsvm.syntax import ast

    module = jsvm.parse("let a = 1;\nf(a);")
    calls = [node for node in jsvm.walk(module.program) if isinstance(node, ast.CallExpression)]
    assert [module.span(call).line for call in calls] == [2]
    assert [each.severity for each in jsvm.check(write_file("bad.js", "eval('1');"))] == ["error"]

    def add_instead(function):
        for instr in function.instrs():
            if instr.op is ops.FMUL:
                instr.op = ops.FADD

    source = "export const f = (a, b) => a * b;"
    assert (jsvm.compile(source).f(2, 5), jsvm.compile(source, passes=[add_instead]).f(2, 5)) == (10, 7)


def test_env_and_typescript():
    source = "export function greet(user: { name: string }) { return `${process.env.GREETING} ${user.name}` }"
    assert jsvm.compile(source, "greet.ts", level=0, env={"GREETING": "Hi"}).greet({"name": "Al"}) == "Hi Al"
