"""Machine-tier IR, built by hand, through LLVM: run here, linked by a C compiler, or made for another system."""

import ctypes
import re
import shutil
import subprocess
import sys

import pytest
from harness import run_command
from machine import compiled, load

from jsvm.codegen.llvm import OptimisedModule
from jsvm.codegen.options import LEVELS, Options
from jsvm.codegen.targets import CPUS, KNOWN_TRIPLES, Target
from jsvm.diagnostics import CompileError
from jsvm.ir import ops
from jsvm.ir.attributes import Flag, SwitchCases
from jsvm.ir.builder import Builder
from jsvm.ir.graph import CFunction, Constant, Edge, Function, Inlining, Instr, Rep, Storage, make_int
from jsvm.ir.memory import ARRAY_ELEMENTS, Access, Address, Data
from jsvm.ir.verify import InvalidIR
from jsvm.syntax.source import Source, Span

HOST = Target.parse()


def start(name, result, *params):
    function = Function(name, result)
    return function, Builder(function), *(function.entry.add_param(rep) for rep in params)


def scale():
    """for (i = 0; i < length; i++) data[i] = data[i] * factor + 1"""
    function, b, data, length, factor = start("scale", Rep.VOID, Rep.INT, Rep.INT, Rep.FLOAT)
    header, body, done = (b.new_block() for _ in range(3))
    index, access = header.add_param(Rep.INT), Access(Storage.F64, 0, ARRAY_ELEMENTS.get_subclass("f64"))
    b.jump(header, make_int(0))
    b.enter(header)
    b.branch(b.emit(ops.ILT, index, length), body, done)
    b.enter(body)
    product = b.emit(ops.FMUL, b.emit(ops.LOAD, data, index, attr=access, rep=Rep.FLOAT), factor)
    b.emit(ops.STORE, data, index, b.emit(ops.FADD, product, Constant(1.0, Rep.FLOAT)), attr=access)
    b.jump(header, b.emit(ops.IADD, index, make_int(1), attr=Flag.NO_WRAP))
    b.enter(done)
    b.terminate(ops.RETURN)
    function.is_vectorisable = True
    return function


def frame():
    """Uses a large frame, static data, and every op that depends on the target."""
    function, b, x = start("frame", Rep.INT, Rep.INT)
    word = Access(Storage.I64)
    counter = Data('odd "name"\n', [bytes(1 << 16)], is_mutable=True)
    table = Data("table", [b"\1" * 512, Address(counter, 8)])
    slot = b.emit(ops.STACK_SLOT, attr=1 << 17)
    b.emit(ops.SPILL_REGISTERS)
    b.emit(ops.FILL, slot, make_int(1), x)
    b.emit(ops.KEEP_ALIVE, slot)
    b.emit(ops.KEEP_ALIVE, b.emit(ops.STACK_POINTER))
    address = b.emit(ops.LOAD, Constant(table, Rep.INT), b.emit(ops.IMUL, x, make_int(8)), attr=word)
    b.emit(ops.STORE_RELEASE, address, b.emit(ops.LOAD, slot, attr=word))
    b.emit(ops.COMPARE_EXCHANGE, address, make_int(0x0101010101010101), make_int(42))
    b.terminate(ops.RETURN, b.emit(ops.LOAD_ACQUIRE, address))
    return function


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_gives_the_same_answers(level):
    data = (ctypes.c_double * 37)(*range(37))
    load(scale(), level)(ctypes.addressof(data), 37, 0.1)
    assert list(data) == [n * 0.1 + 1 for n in range(37)]
    assert load(frame(), level)(8) == 42


def test_a_pointer_stays_alive_in_inlined_code():
    """Nothing else wants the product, so only `keep_alive` can have kept it."""
    callee, b, x = start("callee", Rep.VOID, Rep.INT)
    callee.inlining = Inlining.ALWAYS
    b.emit(ops.KEEP_ALIVE, b.emit(ops.IMUL, x, make_int(1234567)))
    b.terminate(ops.RETURN)
    caller, b, x = start("caller", Rep.VOID, Rep.INT)
    b.invoke(callee, x)
    b.terminate(ops.RETURN)
    assert "1234567" in compiled([caller]).assembly()


@pytest.mark.parametrize("level", ["0", "2"])
def test_exceptions_propagate_until_checked(level):
    thrower, b, x = start("floor", Rep.FLOAT, Rep.INT)
    fail, succeed = b.new_block(cold=True), b.new_block()
    b.branch(b.emit(ops.ILT, x, make_int(0)), fail, succeed)
    b.enter(fail)
    b.throw(x)
    b.enter(succeed)
    b.terminate(ops.RETURN, b.emit(ops.INT_TO_FLOAT, x, attr=True))
    middle, b, x = start("floor", Rep.VOID, Rep.INT)
    b.emit(ops.INVOKE_POINTER, Constant(thrower, Rep.INT), x, rep=Rep.FLOAT)
    b.terminate(ops.RETURN)
    thrower.may_throw = middle.may_throw = True

    outer, b, x = start("outer", Rep.INT, Rep.INT)
    handler, rest = b.new_block(cold=True), b.new_block()
    caught = handler.add_param()
    needless = Instr(ops.CHECK, [b.emit(ops.IADD, x, x)])
    needless.edges = [Edge(rest), Edge(handler, [needless])]
    b.append(needless)
    b.enter(rest)
    b.handler = Edge(handler)
    b.invoke(middle, x)
    b.terminate(ops.RETURN, b.emit(ops.FLOAT_TO_INT, b.invoke(thrower, b.emit(ops.ISUB, x, make_int(5)))))
    b.enter(handler)
    b.terminate(ops.RETURN, b.emit(ops.IMUL, caught, make_int(100)))
    assert list(map(load(outer, level), (-3, 1, 9))) == [-300, -400, 4]


def test_edges_may_share_a_target():
    function, b, x = start("pick", Rep.INT, Rep.INT)
    join = b.new_block()
    b.terminate(ops.SWITCH, x, attr=SwitchCases([-1, 7]), edges=[Edge(join, [make_int(n)]) for n in (10, 20, 30)])
    b.enter(join)
    b.terminate(ops.RETURN, join.add_param(Rep.INT))
    assert list(map(load(function), (-1, 7, 0))) == [10, 20, 30]


@pytest.mark.parametrize(
    ("op", "args", "expected"),
    [
        (ops.IADD, (2**31 - 1, 1), -(2**31)),
        (ops.IMUL, (2**32 + 3, -5), -15),
        (ops.SHR, (-1, 0), -1),
        (ops.SHR, (-1, 28), 15),
        (ops.SAR, (2**31, 31), -1),
        (ops.CLZ, (2**32,), 32),
    ],
)
def test_narrow32(op, args, expected):
    function, b, *params = start("narrow", Rep.INT, *(Rep.INT for _ in args))
    b.terminate(ops.RETURN, b.emit(ops.NARROW32, *params, attr=op))
    assert load(function)(*args) == expected


def test_c_signatures_convert_narrow_types():
    function, b, small, byte, real, flag = start("mix", Rep.FLOAT, Rep.INT, Rep.INT, Rep.FLOAT, Rep.BOOL)
    function.export = CFunction("mix", (Storage.I8, Storage.U8, Storage.F32, Storage.BOOL), Storage.F32)
    host = CFunction("host_negate", [Storage.I16], Storage.I16)
    total = b.emit(ops.CALL_C, b.emit(ops.SELECT, flag, byte, small), attr=host)
    b.terminate(ops.RETURN, b.emit(ops.FADD, b.emit(ops.INT_TO_FLOAT, total), real))
    negate = ctypes.CFUNCTYPE(ctypes.c_int16, ctypes.c_int16)(lambda n: -n)
    mix = load(function, imports={"host_negate": ctypes.cast(negate, ctypes.c_void_p).value})
    assert (mix(-3, 200, 0.5, False), mix(-3, 200, 0.5, True)) == (3.5, -199.5)


def test_when_hot_inlines_at_hot_calls_alone():
    helper, b, x = start("helper", Rep.INT, Rep.INT)
    b.terminate(ops.RETURN, b.emit(ops.IMUL, x, x))
    helper.inlining = Inlining.WHEN_HOT
    caller, b, x = start("caller", Rep.INT, Rep.INT)
    b.terminate(ops.RETURN, b.emit(ops.INVOKE_HOT, b.invoke(helper, x), attr=helper))
    assert len(re.findall(r"call .*@js\.helper", compiled([caller]).text())) == 1


@pytest.mark.skipif(HOST.arch != "x86_64", reason="only an x86-64 host makes the second copy")
def test_vectorisable_functions_get_an_avx2_copy():
    portable = compiled([scale()]).assembly()
    assert all(word in portable for word in ("cpuid", "\tmulpd", "vmulpd", "%ymm"))
    known = compiled([scale()], target=Target.parse(cpu="haswell")).assembly()
    assert "%ymm" in known and "cpuid" not in known and "fmadd" not in known + portable
    assert "%ymm" not in compiled([scale()], "s").assembly()


@pytest.mark.parametrize("triple", KNOWN_TRIPLES)
def test_each_target_gets_its_object_format(triple, capfd):
    target = Target.parse(triple)
    coff = b"\x64\x86" if target.arch == "x86_64" else b"\x64\xaa"
    magic = {"linux": b"\x7fELF", "darwin": b"\xcf\xfa\xed\xfe", "windows": coff}[target.os]
    for level in ("0", "2"):
        assert compiled([scale(), frame(), traced()], level, target, debug=True).object_code().startswith(magic)
    assert capfd.readouterr().err == ""


def test_llvm_knows_every_cpu(capfd):
    for arch, names in CPUS.items():
        for name in (*names, "native") if arch == HOST.arch else names:
            assert compiled([traced()], "0", Target.parse(f"{arch}-linux", name)).object_code()
    assert capfd.readouterr().err == ""


def test_unknown_names_are_errors_that_list_the_known():
    with pytest.raises(CompileError, match="arm64-apple-ios"):
        Target.parse("riscv64-linux")
    with pytest.raises(CompileError, match="haswell"):
        Target.parse("amd64-linux", "apple-m1")
    assert Target.parse("x86_64-w64-mingw32").triple == "x86_64-w64-windows-gnu"


def test_invalid_text_raises_even_with_debug_information():
    text = """define i64 @f() {
      %a = add i64 %a, 1
      ret i64 %a
    }
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !"Debug Info Version", i32 3}"""
    with pytest.raises(InvalidIR):
        OptimisedModule(text, HOST, Options())


def traced():
    source = Source('tra"ced.js', "function traced(n) {\n  let twice = n + n;\n  return twice;\n}\n")
    function, b, n = start("traced", Rep.FLOAT, Rep.FLOAT)
    function.span = Span(source, 0, len(source.text))
    b.emit(ops.NAME, n, attr="n")
    b.span = Span(source, source.text.index("let"), 0)
    b.emit(ops.NAME, Constant(0.0, Rep.FLOAT), attr="twice")
    twice = b.emit(ops.FADD, n, n)
    b.emit(ops.NAME, twice, attr="twice")
    b.span = Span(source, source.text.index("return"), 0)
    b.terminate(ops.RETURN, twice)
    return function


def link(working_directory, module, *flags):
    (working_directory / "code.o").write_bytes(module.object_code())
    (working_directory / "main.c").write_text("double traced(double); int main(void) { return traced(21) != 42; }")
    command = ["cc", *flags, "main.c", "code.o", "-o", "linked"]
    assert subprocess.run(command, cwd=working_directory, capture_output=True, check=True).stderr == b""
    return working_directory / "linked"


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_objects_link_without_warnings(tmp_path):
    link(tmp_path, compiled([scale(), frame(), traced()]), "-shared", "-fPIC")
    subprocess.run([link(tmp_path, compiled([scale(), frame(), traced()]))], check=True)
    assert (tmp_path / "code.o").stat().st_size < 8192  # Its 64 KB of zeros take no room.


@pytest.mark.skipif(not (shutil.which("cc") and shutil.which("gdb")), reason="needs a C compiler and gdb")
def test_a_debugger_sees_lines_and_variables(tmp_path):
    program = link(tmp_path, compiled([traced()], "0", debug=True))
    commands = ["-ex", "break traced", "-ex", "run", "-ex", "next", "-ex", "info locals", "-ex", "backtrace"]
    output = subprocess.run(["gdb", "-nx", "-batch", *commands, program], capture_output=True, text=True).stdout
    assert all(text in output for text in ("n = 21", "twice = 42", 'traced () at tra"ced.js:3'))


def test_code_loads_into_a_fragmented_address_space():
    """The small sections fit in the hole, and the large one only beyond the reservation."""
    source = "const table = new Float64Array(120000); export const swap = (i) => (table[i] += 2) + table[i + 1];"
    script = f"""if True:
        import mmap, jsvm
        jsvm.compile({source!r})
        hole, reservation = mmap.mmap(-1, 1 << 19), mmap.mmap(-1, 8 << 30, prot=0)
        hole.close()
        print(jsvm.compile({source!r}).swap(7))
    """
    assert run_command(sys.executable, "-c", script).stdout == "2.0\n"
