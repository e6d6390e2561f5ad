"""The LLVM instructions for each machine op that neither calls a function nor ends a block.

Every address is an i64 until an access needs it. It then becomes a pointer and is indexed with `getelementptr`, which
is the form that LLVM's loop passes understand. No floating-point instruction has a flag, so none is reordered or fused.
"""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache

from jsvm.codegen.interfaces import Module
from jsvm.codegen.options import Pipeline
from jsvm.codegen.text import MEMORY_TYPE, TYPE, ZERO
from jsvm.ir import ops
from jsvm.ir.arithmetic import wrap_integer
from jsvm.ir.attributes import Flag
from jsvm.ir.graph import CFunction, Constant, Function, Inlining, Instr, Op, Special, Storage, Value
from jsvm.ir.memory import ANY_MEMORY, PROPERTIES, Access, Data
from jsvm.ir.verify import InvalidIR

_INTEGER = {
    ops.IADD: "add", ops.ISUB: "sub", ops.IMUL: "mul", ops.IAND: "and", ops.IOR: "or", ops.IXOR: "xor",
    ops.SHL: "shl", ops.SHR: "lshr", ops.SAR: "ashr", ops.IDIV: "sdiv", ops.IREM: "srem", ops.UDIV: "udiv",
    ops.UREM: "urem",
}  # fmt: skip
_MAY_PROMISE_NO_WRAP = (ops.IADD, ops.ISUB, ops.IMUL, ops.SHL)
_INTEGER_INTRINSIC = {ops.IMIN: "smin", ops.IMAX: "smax", ops.POPCOUNT: "ctpop", ops.CLZ: "ctlz", ops.CTZ: "cttz"}
_FLOAT_INTRINSIC = {
    ops.FABS: "fabs", ops.FSQRT: "sqrt", ops.FFLOOR: "floor", ops.FCEIL: "ceil", ops.FTRUNC: "trunc",
    ops.FRINT: "rint", ops.FCOPYSIGN: "copysign",
}  # fmt: skip
_LIKELY, _UNLIKELY = 2000, 1
_TEMPLATES = {
    ops.IEQ: "icmp eq i64 {}, {}",
    ops.INE: "icmp ne i64 {}, {}",
    ops.ILT: "icmp slt i64 {}, {}",
    ops.ILE: "icmp sle i64 {}, {}",
    ops.ULT: "icmp ult i64 {}, {}",
    ops.ULE: "icmp ule i64 {}, {}",
    ops.BAND: "and i1 {}, {}",
    ops.BOR: "or i1 {}, {}",
    ops.BXOR: "xor i1 {}, {}",
    ops.BNOT: "xor i1 {}, true",
    ops.FADD: "fadd double {}, {}",
    ops.FSUB: "fsub double {}, {}",
    ops.FMUL: "fmul double {}, {}",
    ops.FDIV: "fdiv double {}, {}",
    ops.FNEG: "fneg double {}",
    ops.FEQ: "fcmp oeq double {}, {}",
    ops.FLT: "fcmp olt double {}, {}",
    ops.FLE: "fcmp ole double {}, {}",
    ops.BOOL_TO_INT: "zext i1 {} to i64",
    ops.FLOAT_TO_BITS: "bitcast double {} to i64",
    ops.BITS_TO_FLOAT: "bitcast i64 {} to double",
}
_DOUBLE = struct.Struct(">d")


def _must_stay_scalar(access: Access) -> bool:
    """An unordered atomic costs nothing, but is never paired into a vector.

    Fields are mostly read soon after they are written, one by one, and a vector load then waits for both stores to end.
    """
    return access.storage is Storage.F64 and access.alias_class.is_within(PROPERTIES)


@lru_cache
def _format_weights(*is_cold: bool) -> str:
    weights = ", ".join(f"i32 {_UNLIKELY if cold else _LIKELY}" for cold in is_cold)
    return f'!{{!"branch_weights", {weights}}}'


class InstructionWriter:
    def __init__(self, module: Module, function: Function) -> None:
        self.module = module
        self.function = function
        self.lines: list[str] = []
        self.slots: list[str] = []  # For the entry block.
        self.location = ""  # What follows each instruction under -g.
        self.access_group = ""  # What follows each load and store of the current block.
        self.names: dict[Value, str] = {}
        self._pointers: dict[Value, str] = {}  # The values that were pointers first.
        self.block_pointers: dict[Value, str] = {}  # Those that have been converted to one in the current block.
        self._count = 0

    def invalid(self, problem: str) -> InvalidIR:
        return InvalidIR(f"{problem}, in {self.function.name}, at code generation")

    def write(self, instr: Instr) -> None:
        template = _TEMPLATES.get(instr.op)
        if template:
            self.names[instr] = self.define(template.format(*[self.operand(value) for value in instr.args]))
            return
        writer = _WRITERS.get(instr.op)
        if writer is None:
            raise self.invalid(f"{instr.op} is not a machine op")
        if name := writer(self, instr):
            self.names[instr] = name

    # Values.

    def new_name(self) -> str:
        """LLVM reads a number faster than a name. The numbers must be defined in ascending order."""
        self._count += 1
        return f"%{self._count}"

    def define(self, text: str) -> str:
        self._count += 1
        name = f"%{self._count}"
        self.lines.append(f"  {name} = {text}{self.location}")
        return name

    def do(self, text: str) -> None:
        self.lines.append(f"  {text}{self.location}")

    def slot(self, type: str, alignment: int = 8) -> str:
        name = f"%s{len(self.slots)}"
        self.slots.append(f"  {name} = alloca {type}, align {alignment}")
        return name

    def operand(self, value: Value) -> str:
        name = self.names.get(value)
        if name is None:
            if not isinstance(value, Constant):
                raise self.invalid("a value is used before it is defined")
            name = self.names[value] = self._constant(value)
        return name

    def weights(self, is_cold: Sequence[bool]) -> str:
        if all(is_cold) or not any(is_cold):
            return ""
        return ", !prof " + self.module.metadata.node(_format_weights(*is_cold))

    def typed(self, value: Value) -> str:
        return f"{TYPE[value.rep]} {self.operand(value)}"

    def pointer(self, value: Value) -> str:
        operand = self.operand(value)
        pointer = self._pointers.get(value) or self.block_pointers.get(value)
        if pointer is None:
            pointer = self.block_pointers[value] = self.define(f"inttoptr i64 {operand} to ptr")
        return pointer

    def _constant(self, constant: Constant) -> str:
        value, llvm_type = constant.value, TYPE[constant.rep]
        if type(value) is int and llvm_type == "i64":
            return str(wrap_integer(value, 64))
        if value is Special.UNSET:
            return ZERO[llvm_type]  # Not `undef`, which would let LLVM delete a path that tests it.
        if llvm_type == "i1":
            return "true" if value else "false"
        if llvm_type == "double" and isinstance(value, (int, float)):
            return "0x" + _DOUBLE.pack(value).hex().upper()
        if isinstance(value, (Data, Function, CFunction)):
            symbol = self._pointers[constant] = self.module.get_symbol(value)
            return f"ptrtoint (ptr {symbol} to i64)"
        raise self.invalid(f"the {constant.rep.value} constant {value!r} is not encoded")

    def widen(self, name: str, type: str, storage: Storage) -> str:
        """From the type that holds it in memory or in C, to that of its rep."""
        wide = TYPE[storage.rep]
        if type == wide:
            return name
        if storage is Storage.BOOL:
            return self.define(f"icmp ne {type} {name}, 0")
        extension = "sext" if storage.is_signed else "zext"
        cast = "fpext" if storage is Storage.F32 else extension
        return self.define(f"{cast} {type} {name} to {wide}")

    def narrow(self, value: Value, type: str) -> str:
        name, wide = self.operand(value), TYPE[value.rep]
        if type == wide:
            return name
        cast = {"double": "fptrunc", "i1": "zext"}.get(wide, "trunc")
        return self.define(f"{cast} {wide} {name} to {type}")

    def intrinsic(self, result: str, name: str, *args: tuple[str, str]) -> str:
        symbol = f"@llvm.{name}"
        if symbol not in self.module.declarations:
            self.module.declarations[symbol] = f"declare {result} {symbol}({', '.join(type for type, _ in args)})"
        call = f"call {result} {symbol}({', '.join(map(' '.join, args))})"
        if result != "void":
            return self.define(call)
        self.do(call)
        return ""

    # Arithmetic.

    def _integer(self, instr: Instr) -> str:
        return self._integer_op(instr.op, "i64", list(map(self.operand, instr.args)), instr.attr is Flag.NO_WRAP)

    def _integer_op(self, op: ops.Op, type: str, args: list[str], never_wraps: bool = False) -> str:
        if op in _INTEGER:
            flag = " nsw" if never_wraps and op in _MAY_PROMISE_NO_WRAP else ""
            return self.define(f"{_INTEGER[op]}{flag} {type} {args[0]}, {args[1]}")
        zero_is_poison = [("i1", "false")] if op is ops.CLZ or op is ops.CTZ else []
        return self.intrinsic(type, f"{_INTEGER_INTRINSIC[op]}.{type}", *((type, a) for a in args), *zero_is_poison)

    def _write_narrow32(self, instr: Instr) -> str:
        result = self._integer_op(instr.get_attr(Op), "i32", [self.narrow(arg, "i32") for arg in instr.args])
        return self.widen(result, "i32", Storage.I32)

    def _write_is_constant(self, instr: Instr) -> str:
        return self.intrinsic("i1", "is.constant.i64", ("i64", self.operand(instr.args[0])))

    def _write_umulh(self, instr: Instr) -> str:
        left, right = (self.define(f"zext i64 {self.operand(arg)} to i128") for arg in instr.args)
        product = self.define(f"mul nuw i128 {left}, {right}")
        high = self.define(f"lshr i128 {product}, 64")
        return self.define(f"trunc i128 {high} to i64")

    def _write_imul_overflows(self, instr: Instr) -> str:
        pair = self.intrinsic("{i64, i1}", "smul.with.overflow.i64", *(("i64", self.operand(a)) for a in instr.args))
        return self.define(f"extractvalue {{i64, i1}} {pair}, 1")

    def _write_freeze(self, instr: Instr) -> str:
        return self.define(f"freeze {self.typed(instr.args[0])}")

    def _write_select(self, instr: Instr) -> str:
        return self.define("select " + ", ".join(map(self.typed, instr.args)) + self.weights([False, bool(instr.attr)]))

    def _float_intrinsic(self, instr: Instr) -> str:
        args = (("double", self.operand(arg)) for arg in instr.args)
        return self.intrinsic("double", f"{_FLOAT_INTRINSIC[instr.op]}.f64", *args)

    def _write_wrap(self, instr: Instr) -> str:
        storage = instr.get_attr(Storage)
        return self.widen(self.narrow(instr.args[0], MEMORY_TYPE[storage]), MEMORY_TYPE[storage], storage)

    def _write_int_to_float(self, instr: Instr) -> str:
        type = "i32" if instr.attr is Flag.INT32 else "i64"  # Before AVX-512, vectors convert only from 32 bits.
        return self.define(f"sitofp {type} {self.narrow(instr.args[0], type)} to double")

    def _write_float_to_int(self, instr: Instr) -> str:
        truncated = self.define(f"fptosi double {self.operand(instr.args[0])} to i64")
        return self.define(f"freeze i64 {truncated}")

    # Memory.

    def _access(self, access: Access, base: Value, index: Value | None = None) -> str:
        """The end of a load or a store. An access with no region may be unaligned."""
        pointer = self.pointer(base)
        if access.offset:
            pointer = self.define(f"getelementptr inbounds i8, ptr {pointer}, i64 {access.offset}")
        if index is not None:
            type = MEMORY_TYPE[access.storage]
            pointer = self.define(f"getelementptr inbounds {type}, ptr {pointer}, i64 {self.operand(index)}")
        alignment = access.storage.size if access.alias_class != ANY_MEMORY else 1
        ordering = " unordered" if _must_stay_scalar(access) else ""
        tags = self.module.get_alias_tag(access.alias_class) + self.access_group
        return f"ptr {pointer}{ordering}, align {alignment}{tags}"

    def _write_load(self, instr: Instr) -> str:
        access = instr.get_attr(Access)
        type = MEMORY_TYPE[access.storage]
        load = "load atomic" if _must_stay_scalar(access) else "load"
        return self.widen(self.define(f"{load} {type}, {self._access(access, *instr.args)}"), type, access.storage)

    def _write_store(self, instr: Instr) -> None:
        *address, value = instr.args
        access = instr.get_attr(Access)
        type = MEMORY_TYPE[access.storage]
        store = "store atomic" if _must_stay_scalar(access) else "store"
        self.do(f"{store} {type} {self.narrow(value, type)}, {self._access(access, *address)}")

    def _write_load_acquire(self, instr: Instr) -> str:
        return self.define(f"load atomic i64, ptr {self.pointer(instr.args[0])} acquire, align 8")

    def _write_load_volatile(self, instr: Instr) -> str:
        return self.define(f"load volatile i64, ptr {self.pointer(instr.args[0])}, align 8")

    def _write_store_release(self, instr: Instr) -> None:
        address, value = instr.args
        self.do(f"store atomic {self.typed(value)}, ptr {self.pointer(address)} release, align 8")

    def _write_compare_exchange(self, instr: Instr) -> str:
        address, old, new = instr.args
        pair = self.define(f"cmpxchg ptr {self.pointer(address)}, {self.typed(old)}, {self.typed(new)} seq_cst seq_cst")
        return self.define(f"extractvalue {{i64, i1}} {pair}, 0")

    def _write_copy(self, instr: Instr) -> None:
        to, source, size = instr.args
        pointers = ("ptr", self.pointer(to)), ("ptr", self.pointer(source))
        self.intrinsic("void", "memmove.p0.p0.i64", *pointers, ("i64", self.operand(size)), ("i1", "false"))

    def _write_fill(self, instr: Instr) -> None:
        to, byte, size = instr.args
        args = ("ptr", self.pointer(to)), ("i8", self.narrow(byte, "i8")), ("i64", self.operand(size))
        self.intrinsic("void", "memset.p0.i64", *args, ("i1", "false"))

    def _write_prefetch(self, instr: Instr) -> None:
        read, all_levels, data_cache = ("i32", "0"), ("i32", "3"), ("i32", "1")
        self.intrinsic("void", "prefetch.p0", ("ptr", self.pointer(instr.args[0])), read, all_levels, data_cache)

    # The frame.

    def _write_stack_slot(self, instr: Instr) -> str:
        slot = self._pointers[instr] = self.slot(f"[{instr.attr} x i8]", 16)
        return self.define(f"ptrtoint ptr {slot} to i64")

    def _write_stack_pointer(self, _: Instr) -> str:
        """The frame's low end if the function is never inlined; else its high end, which LLVM can share and move."""
        is_own_frame = self.function.is_cold or self.function.inlining is Inlining.NEVER
        pointer = self.intrinsic("ptr", "stacksave.p0" if is_own_frame else "addressofreturnaddress.p0")
        return self.define(f"ptrtoint ptr {pointer} to i64")

    def _write_spill_registers(self, _: Instr) -> None:
        self.intrinsic("void", "eh.unwind.init")

    def _write_keep_alive(self, instr: Instr) -> None:
        """Outside the core it guards only against rewritten address arithmetic, which cheaper pipelines leave alone."""
        is_static_data = isinstance(instr.args[0], Constant)  # The reference keeps it in the object file.
        if self.function.is_core or is_static_data or self.module.pipeline in (Pipeline.FULL, Pipeline.LIGHT):
            self._use(f"i64 {self.operand(instr.args[0])}")

    def _write_pin(self, instr: Instr) -> None:
        """LLVM reassociates only through values that have one use."""
        self._use(f"i32 {self.narrow(instr.args[0], 'i32')}")

    def _use(self, argument: str) -> None:
        """Empty assembly, since the inliner drops `llvm.fake.use` and the fast instruction selector ignores it."""
        self.do(f'call void asm sideeffect "", "r"({argument}) nounwind willreturn memory(inaccessiblemem: readwrite)')


_WRITERS: dict[ops.Op, Callable[[InstructionWriter, Instr], str | None]] = {
    **dict.fromkeys((*_INTEGER, *_INTEGER_INTRINSIC), InstructionWriter._integer),
    **dict.fromkeys(_FLOAT_INTRINSIC, InstructionWriter._float_intrinsic),
    # The rest have a method of the same name.
    **{op: method for op in ops.ALL.values() if (method := getattr(InstructionWriter, f"_write_{op.name}", None))},
}
