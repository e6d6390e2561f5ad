"""Every operation of the IR, with its operands, result, attribute type and effects, in three tiers.

Lowering emits *generic* ops, which have JavaScript's semantics and take tagged values. Specialisation replaces them
with *typed* and *machine* ops. The last pass expands the typed ones, so that code generation sees only machine ops.
`verify.py` checks each instruction against its op's declaration here.
"""

from collections.abc import Callable, Iterable
from types import NoneType

from jsvm.ir.attributes import CopyKeys, Flag, FrameState, GuardKind, Interval, KeyFilter, Requirement, SwitchCases
from jsvm.ir.entities import Captured, CoreSignature, FunctionInfo, ScopeRecord
from jsvm.ir.graph import AttrType, CFunction, Function, Local, Rep, Storage, Tier, ValueType
from jsvm.ir.graph import Op as Op
from jsvm.ir.memory import Access, Cell, Elements

PURE = 0
READS = 1 << 0  # Reads memory that may change.
WRITES = 1 << 1  # Writes memory, or has another side effect that must be kept, in order.
ALLOCATES = 1 << 2  # The collector may run. The instruction is dead if its result is unused.
THROWS = 1 << 3
USES_MEMORY = READS | WRITES | ALLOCATES
ANYTHING = USES_MEMORY | THROWS
LOOPS = 1 << 4  # Only for functions: a call may never return.

ALL: dict[str, Op] = {}


class OpTable[Result](dict[Op, Callable[..., Result]]):
    """A handler for each op. Used as a decorator, it registers one."""

    def __call__(self, *handled: Op) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
        def register(handler: Callable[..., Result]) -> Callable[..., Result]:
            self.update(dict.fromkeys(handled, handler))
            return handler

        return register


# The representations that an operand or a result may have. For a result, the first is the default.
_VOID = ValueType((Rep.VOID,))
_TAGGED = ValueType((Rep.TAGGED,))
_INT = ValueType((Rep.INT,))
_BOOL = ValueType((Rep.BOOL,))
_WORD = ValueType((Rep.INT, Rep.TAGGED))  # Any 64 bits in an integer register.
_DOUBLE = ValueType((Rep.FLOAT, Rep.FLOAT64_OR_UNDEFINED))
_VALUE = ValueType((Rep.TAGGED, Rep.INT, Rep.FLOAT, Rep.FLOAT64_OR_UNDEFINED, Rep.BOOL))
_SCALAR = ValueType((Rep.INT, Rep.TAGGED, Rep.FLOAT, Rep.FLOAT64_OR_UNDEFINED, Rep.BOOL))
_VALUE_OR_VOID = ValueType((*_VALUE.reps, Rep.VOID))
_SCALAR_OR_VOID = ValueType((*_SCALAR.reps, Rep.VOID))


def _define(
    name: str,
    tiers: Tier,
    result: ValueType,
    effects: int,
    attr: AttrType | tuple[AttrType, ...],
    operands: dict[str, ValueType],
    edge_count: int | None = 0,
    is_terminator: bool = False,
) -> Op:
    """A `Flag` in `attr` is optional. `edge_count` is None where the attribute determines it."""
    attr_types = attr if isinstance(attr, tuple) else (attr,)
    if any(isinstance(each, Flag) for each in attr_types):
        attr_types += (NoneType,)
    ALL[name] = op = Op(name, tiers, operands, result.reps, attr_types, effects, edge_count, is_terminator)
    return op


def _parse_tagged(names: str) -> dict[str, ValueType]:
    """In `names`, "x?" is optional and "x..." stands for any number of operands."""
    return {
        name.rstrip("?."): ValueType(_TAGGED.reps, name.endswith("?"), name.endswith("..."))
        for name in names.replace(",", " ").split()
    }


def _generic(name: str, operands: str, effects: int, attr: AttrType | tuple[AttrType, ...] = NoneType) -> Op:
    return _define(name, Tier.GENERIC, _TAGGED, effects, attr, _parse_tagged(operands))


def _statement(name: str, operands: str, effects: int, attr: AttrType | tuple[AttrType, ...] = NoneType) -> Op:
    """A generic op without a result."""
    return _define(name, Tier.GENERIC, _VOID, effects, attr, _parse_tagged(operands))


def _typed(
    name: str,
    result: ValueType,
    effects: int,
    attr: AttrType | tuple[AttrType, ...] = NoneType,
    /,
    **operands: ValueType,
) -> Op:
    return _define(name, Tier.TYPED, result, effects, attr, operands)


def _machine(
    name: str,
    result: ValueType,
    effects: int,
    attr: AttrType | tuple[AttrType, ...] = NoneType,
    /,
    **operands: ValueType,
) -> Op:
    return _define(name, Tier.TYPED | Tier.MACHINE, result, effects, attr, operands)


def _unary(names: str, result: ValueType, value: ValueType) -> Iterable[Op]:
    return [_machine(name, result, PURE, value=value) for name in names.split()]


def _binary(names: str, result: ValueType, operand: ValueType, attr: AttrType = NoneType) -> Iterable[Op]:
    return [_machine(name, result, PURE, attr, left=operand, right=operand) for name in names.split()]


def _terminator(name: str, edge_count: int | None, attr: AttrType = NoneType, /, **operands: ValueType) -> Op:
    return _define(name, Tier.ALL, _VOID, WRITES, attr, operands, edge_count, is_terminator=True)


# Control flow, in every tier. An exception leaves the function unless `check` follows the instruction that throws it.
JUMP = _terminator("jump", 1)
BRANCH = _terminator("branch", 2, Flag.UNPREDICTABLE, condition=_VALUE)  # Generic IR tests truthiness; else a bool.
SWITCH = _terminator("switch", None, SwitchCases, value=_WORD)
RETURN = _terminator("return", 0, value=_VALUE.optional)
THROW = _define("throw", Tier.ALL, _VOID, WRITES | THROWS, NoneType, {"value": _WORD}, is_terminator=True)
# Its edges are the normal one and the handler's. Its own value is the exception, and exists only on the latter.
CHECK = _define("check", Tier.ALL, _TAGGED, WRITES, NoneType, {"previous": _VALUE_OR_VOID}, 2, is_terminator=True)
UNREACHABLE = _terminator("unreachable", 0)

READ = _define("read", Tier.ALL, _VALUE, READS, Local, {})
WRITE = _define("write", Tier.ALL, _VOID, WRITES, Local, {"value": _VALUE})
NAME = _define("name", Tier.ALL, _VOID, WRITES, str, {"value": _VALUE})  # Under -g: that variable now holds `value`.

# Generic: the frame.
CALLEE = _generic("callee", "", PURE)
THIS = _generic("this", "", PURE)  # As it was passed. Only in the body of a call.
NEW_TARGET = _generic("new_target", "", PURE)  # Only in the body of a `new`.
ARGUMENT_COUNT = _generic("argument_count", "", PURE)
ARGUMENT = _generic("argument", "index", PURE)  # `index` is an integer, at least 0. Undefined past the end.
REST_ARGUMENTS = _generic("rest_arguments", "", ALLOCATES, int)  # A new array of the arguments from that index on.

# Generic: captured variables. Where there is no scope record, the scope operand is `undefined`.
NEW_SCOPE = _generic("new_scope", "parent", ALLOCATES, ScopeRecord)  # Each variable starts as its `initial`.
CLOSURE_SCOPE = _generic("closure_scope", "", PURE, ScopeRecord)  # The scope that the callee was created in.
PARENT_SCOPE = _generic("parent_scope", "scope", PURE, ScopeRecord)  # The attribute is the record of `scope`.
LOAD_VARIABLE = _generic("load_variable", "scope", READS, Captured)
STORE_VARIABLE = _statement("store_variable", "scope, value", WRITES, Captured)

# Generic: tests and conversions. An `int` attribute is a mask of kinds.
IS = _generic("is", "value", PURE, int)
NARROW = _generic("narrow", "value", PURE, int)  # `value`, which control flow has shown to be of these kinds.
NARROW_TRUTH = _generic("narrow_truth", "value", PURE, bool)  # `value`, shown to be truthy or falsy.
# `value`, whose property `key` has been shown to be strictly equal to `other`, or not to be.
NARROW_BY_PROPERTY = _generic("narrow_by_property", "value, key, other", PURE, bool)
REQUIRE = _generic("require", "value", THROWS, Requirement)
# `condition`, which the optimiser may speculate to be true.
LIKELY = _define(
    "likely", Tier.GENERIC | Tier.TYPED, ValueType((Rep.TAGGED, Rep.BOOL)), PURE, NoneType, {"condition": _VALUE}
)
TYPEOF = _generic("typeof", "value", PURE)
# An entry point unboxes its result with one of these two.
NOT = _define("not", Tier.GENERIC, _VALUE, PURE, NoneType, _parse_tagged("value"))
TO_NUMBER = _define("to_number", Tier.GENERIC, _VALUE, ANYTHING, NoneType, _parse_tagged("value"))
TO_NUMERIC = _generic("to_numeric", "value", ANYTHING)  # A number or a BigInt.
TO_STRING = _generic("to_string", "value", ANYTHING)
TO_KEY = _generic("to_key", "value", ANYTHING)  # Converts objects and BigInts; other primitives are unchanged.
NARROWINGS = (NARROW, NARROW_TRUTH, NARROW_BY_PROPERTY, REQUIRE)  # Each returns its first operand.

# Generic: operators on any values.
ADD = _generic("add", "left, right", ANYTHING)
LESS = _generic("less", "left, right", ANYTHING)
LESS_EQUAL = _generic("less_equal", "left, right", ANYTHING)
GREATER = _generic("greater", "left, right", ANYTHING)
GREATER_EQUAL = _generic("greater_equal", "left, right", ANYTHING)
LOOSE_EQUAL = _generic("loose_equal", "left, right", ANYTHING)
STRICT_EQUAL = _generic("strict_equal", "left, right", PURE)

# Generic: an operator on numbers or BigInts. The attribute is a key of `numeric_operators.NUMERIC_OPERATORS`.
NUMERIC = _generic("numeric", "left, right?", ALLOCATES | THROWS, str)

# Generic: operators on numbers.
SUBTRACT = _generic("subtract", "left, right", PURE)
MULTIPLY = _generic("multiply", "left, right", PURE)
DIVIDE = _generic("divide", "left, right", PURE)
REMAINDER = _generic("remainder", "left, right", PURE)
NEGATE = _generic("negate", "number", PURE)
BIT_AND = _generic("bit_and", "left, right", PURE)
BIT_OR = _generic("bit_or", "left, right", PURE)
BIT_XOR = _generic("bit_xor", "left, right", PURE)  # ~x is x ^ -1.
SHIFT_LEFT = _generic("shift_left", "left, right", PURE)
SHIFT_RIGHT = _generic("shift_right", "left, right", PURE)
SHIFT_RIGHT_UNSIGNED = _generic("shift_right_unsigned", "left, right", PURE)
MATH = _generic("math", "numbers...", PURE, str)  # The attribute is a key of `folding.MATH`.

# Generic: allocation. A prototype is an object or null, and a length is valid. Properties that are defined or set
# directly after an allocation, before the object can be observed, become part of its initial shape.
NEW_OBJECT = _generic("new_object", "prototype", ALLOCATES)
NEW_THIS = _generic("new_this", "prototype", ALLOCATES)  # A base constructor's `this`: one layout for each prototype.
NEW_COPY = _generic(
    "new_copy", "value", READS | ALLOCATES, CopyKeys
)  # `{...value}`, or a hole if its keys are unknown.
ARRAY_OF = _generic("array_of", "elements...", ALLOCATES)  # An element may be a hole.
NEW_ARRAY = _generic("new_array", "prototype, length", ALLOCATES, int)  # Of the kind ARRAY or ARGUMENTS; all holes.
NEW_TYPED_ARRAY = _generic("new_typed_array", "kind, prototype, length", ALLOCATES)  # All zeros.
NEW_TYPED_VIEW = _generic("new_typed_view", "kind, prototype, length, typed_array, byte_offset", ALLOCATES)
BORROW_TYPED_ARRAY = _generic("borrow_typed_array", "kind, prototype, length, host_address", ALLOCATES, Flag.READ_ONLY)
MAY_RESIZE_BUFFERS = _generic("may_resize_buffers", "", PURE)  # Whether the program can change a typed array's length.
CLOSURE = _generic("closure", "scope, prototype", ALLOCATES, FunctionInfo)

# Generic: properties. A key is any primitive. `get` and `set` take any receiver; the others take an object.
GET = _generic("get", "receiver, key, getter_this?", ANYTHING, Flag.OWN)
# Where a bare `name` is read from: `global_object` if the program may change that property, and else `originals`.
# With a true attribute, it throws if the property has been deleted.
GLOBAL_HOLDER = _generic("global_holder", "originals, global_object, name", READS | THROWS, bool)
SET = _statement("set", "receiver, key, value", ANYTHING, (Flag.STRICT, Flag.OWN))
APPEND = _statement("append", "list, value", ANYTHING, Flag.STRICT)  # Defines an element of a list that is extensible.
HAS = _generic("has", "object, key", READS | THROWS)  # The `in` operator.
DELETE = _generic("delete", "object, key", ANYTHING)  # False if the property is not configurable.
DEFINE = _statement("define", "object, key, value, flags", WRITES | ALLOCATES)  # Adds or replaces, without validation.
ADMIT_FIELD = _statement("admit_field", "object, key", READS | THROWS)  # Throws unless a class may define that field.
# As `define`. A hole for `getter` or `setter` keeps the existing one.
DEFINE_ACCESSOR = _statement("define_accessor", "object, key, getter, setter, flags", WRITES | ALLOCATES)
OWN_FLAGS = _generic("own_flags", "object, key", READS)  # The attribute flags and IS_ACCESSOR, or -1 if it is missing.
OWN_VALUE = _generic("own_value", "object, key", READS)  # Of a data property that exists.
OWN_GETTER = _generic("own_getter", "object, key", READS)  # Of an accessor that exists. May be undefined.
OWN_SETTER = _generic("own_setter", "object, key", READS)  # Of an accessor that exists. May be undefined.
OWN_KEYS = _generic("own_keys", "object", READS | ALLOCATES, KeyFilter)  # A new array, in property order.
# As `own_keys`, but the array may be cached, so it must not be modified or escape.
SHARED_KEYS = _generic("shared_keys", "object", USES_MEMORY, KeyFilter)
PROTOTYPE_OF = _generic("prototype_of", "object", READS)
SET_PROTOTYPE = _statement("set_prototype", "object, prototype", WRITES | ALLOCATES)  # Without validation.
INHERITS = _generic("inherits", "value, object", READS)  # Whether `object` is on the prototype chain of `value`.
SHAPE_FLAGS = _generic("shape_flags", "object", READS)
RESTRICT = _statement("restrict", "object, flags", WRITES | ALLOCATES)  # Prevents extensions; clears property `flags`.
IS_CONSTRUCTOR = _generic("is_constructor", "value", PURE)
FUNCTION_SOURCE = _generic("function_source", "function", ALLOCATES)  # Its source text; empty for a built-in.
# Where a proxy may flow, the ops above can run its traps, whatever their effects; see infer/rules/proxies.py.
MARK_PROXY = _statement("mark_proxy", "object", WRITES)  # Every object from that allocation site must be marked.
IS_PROXY = _generic("is_proxy", "value", PURE)

# Generic: calls. A `str` attribute is the callee's source text, for the error if it is not callable.
# An entry point passes its parameters on unboxed.
CALL = _define(
    "call", Tier.GENERIC, _TAGGED, ANYTHING, str, _parse_tagged("callee, this") | {"arguments": _VALUE.variadic}
)
CONSTRUCT = _generic("construct", "callee, new_target, arguments...", ANYTHING, str)
CALL_SPREAD = _generic("call_spread", "callee, this, list", ANYTHING, str)  # `list` has no holes and no other writer.
# Without `list`, it passes on the caller's arguments.
CONSTRUCT_SPREAD = _generic("construct_spread", "callee, new_target, list?", ANYTHING, str)
FORWARD = _generic("forward", "callee, this, arguments...", ANYTHING, str)  # The caller's arguments follow `arguments`.
CALL_CORE = _generic("call_core", "arguments...", ANYTHING, CoreSignature)  # Numbers and booleans are converted.
# Aborts the host's call, bypassing every handler. The attribute names the unsupported feature.
TRAP = _define("trap", Tier.GENERIC, _VOID, WRITES, str, {}, is_terminator=True)

# Typed: conversions and tests. The operand's `kinds` say which cases can arise.
# The same JavaScript value in another rep. The attribute is the bit width of an int operand, if it is known.
CONVERT = _typed("convert", _VALUE, PURE, (int, NoneType), value=_VALUE)
AS_NUMBER = _typed("as_number", _DOUBLE, PURE, value=_VALUE)  # ToNumber of a number, boolean, null or undefined.
TO_INT32 = _typed("to_int32", _INT, PURE, value=_DOUBLE)
TO_CLAMPED = _typed("to_clamped", _INT, PURE, value=_DOUBLE)  # ToUint8Clamp
TO_INDEX = _typed("to_index", _INT, PURE, value=_DOUBLE)  # The integer that `value` equals, else -1.
IS_KIND = _typed("is_kind", _BOOL, PURE, int, value=_VALUE)
TRUTHY = _typed("truthy", _BOOL, PURE, value=_VALUE)
SAME = _typed("same", _BOOL, PURE, left=_VALUE, right=_VALUE)  # The === operator.
# `value`, with narrower kinds: wherever `condition` holds or, without one, only in this block.
ASSUME = _typed("assume", _VALUE, PURE, Flag.NARROWS_CLASS, value=_VALUE, condition=_BOOL.optional)
UNHOLE = _typed("unhole", _VALUE, PURE, element=_VALUE)  # Undefined for a hole, else `element`.
IS_INTEGER = _typed("is_integer", _BOOL, PURE, value=_TAGGED)  # Whether `value` has the integer encoding.
UNBOX_INTEGER = _typed("unbox_integer", _INT, PURE, value=_TAGGED)
FITS = _typed("fits", _BOOL, PURE, Interval, value=_INT)
CLASS_OF = _typed("class_of", _INT, PURE, object=_TAGGED)  # The number of its abstract object.
FREM = _typed("frem", _DOUBLE, PURE, left=_DOUBLE, right=_DOUBLE)
FLOOR_DIV = _typed("floor_div", _INT, PURE, dividend=_INT, divisor=_INT)  # `divisor` is a positive constant.
FMATH = _typed("fmath", _DOUBLE, PURE, str, numbers=_DOUBLE.variadic)  # JavaScript's round, integer, min, max or pow.

# Typed: memory. `stored` is a value in the form that the elements have in memory.
ALLOCATE = _typed("allocate", _TAGGED, ALLOCATES, Cell)  # Zero-filled.
FIELD = _typed("field", _SCALAR, PURE, Access, cell=_WORD)  # A load of what is immutable once the cell is initialised.
_INDEXED = {"data": _WORD, "count": _INT, "index": _INT}
# Undefined for a hole or an index out of bounds; but with `array` and `key`, its sparse elements are then searched.
ELEMENT = _typed("element", _VALUE, READS, Elements, **_INDEXED, array=_TAGGED.optional, key=_VALUE.optional)
PUT_ELEMENT = _typed("put_element", _VOID, WRITES, Elements, **_INDEXED, stored=_VALUE)  # Ignored out of bounds.
# Out of bounds, it extends the array or sets a property.
PUT_ARRAY_ELEMENT = _typed(
    "put_array_element", _VOID, USES_MEMORY, Elements, **_INDEXED, stored=_VALUE, array=_TAGGED, key=_VALUE
)
PUSH = _typed("push", _VOID, USES_MEMORY, Elements, array=_TAGGED, stored=_VALUE)
SET_LENGTH = _typed("set_length", _VOID, ANYTHING, Elements, array=_TAGGED, length=_INT)

# Typed: speculation.
CHECKPOINT = _typed("checkpoint", _INT, PURE, FrameState, live=_VALUE.variadic)
# Deoptimizes to `checkpoint` unless `condition` or `bypass` holds.
GUARD = _typed("guard", _VOID, PURE, GuardKind, checkpoint=_INT, condition=_BOOL, bypass=_BOOL.optional)
FACT = _typed("fact", _VOID, PURE, condition=_BOOL)  # `condition` holds here, because of a guard elsewhere.

# Machine: integers. Arithmetic wraps. A shift count is less than the width, and a divisor is not zero.
IADD, ISUB, IMUL = _binary("iadd isub imul", _WORD, _WORD, Flag.NO_WRAP)
IAND, IOR, IXOR, SHL, SHR, SAR = _binary("iand ior ixor shl shr sar", _WORD, _WORD)
IMIN, IMAX, UMULH, IDIV, IREM, UDIV, UREM = _binary("imin imax umulh idiv irem udiv urem", _WORD, _WORD)
# The attribute, `clz` or a binary integer op, on the low 32 bits. The result is sign-extended.
NARROW32 = _machine("narrow32", _INT, PURE, Op, left=_WORD, right=_WORD.optional)
CLZ, CTZ, POPCOUNT = _unary("clz ctz popcount", _INT, _WORD)  # Defined for 0.
IEQ, INE, ILT, ILE, ULT, ULE = _binary("ieq ine ilt ile ult ule", _BOOL, _WORD)
IS_CONSTANT = _machine("is_constant", _BOOL, PURE, value=_WORD)  # As far as LLVM finds, after it has inlined.
IMUL_OVERFLOWS = _machine("imul_overflows", _BOOL, PURE, left=_WORD, right=_WORD)  # Signed.
BAND, BOR, BXOR = _binary("band bor bxor", _BOOL, _BOOL)
BNOT = _machine("bnot", _BOOL, PURE, value=_BOOL)
FREEZE = _machine("freeze", _SCALAR, PURE, value=_VALUE)  # `value`, whose origin LLVM's patterns then don't match.
SELECT = _machine("select", _SCALAR, PURE, Flag.LIKELY, condition=_BOOL, then=_VALUE, otherwise=_VALUE)

# Machine: IEEE 754 doubles. Comparisons are false on NaN.
FADD, FSUB, FMUL, FDIV = _binary("fadd fsub fmul fdiv", _DOUBLE, _DOUBLE)
FNEG, FABS, FSQRT = _unary("fneg fabs fsqrt", _DOUBLE, _DOUBLE)
FFLOOR, FCEIL, FTRUNC, FRINT = _unary("ffloor fceil ftrunc frint", _DOUBLE, _DOUBLE)
FCOPYSIGN = _machine("fcopysign", _DOUBLE, PURE, emit_magnitude=_DOUBLE, sign=_DOUBLE)
FEQ, FLT, FLE = _binary("feq flt fle", _BOOL, _DOUBLE)
ORDERINGS = (FLT, FLE, ILT, ILE)

# Machine: conversions.
WRAP = _machine("wrap", _SCALAR, PURE, Storage, value=_VALUE)  # `value` after a store and a load of that type.
INT_TO_FLOAT = _machine("int_to_float", _DOUBLE, PURE, Flag.INT32, value=_WORD)
# Truncates. Out of range the result is arbitrary, but the same for all uses. An `Interval` bounds the result.
FLOAT_TO_INT = _machine("float_to_int", _WORD, PURE, (Interval, Flag.EXACT), value=_DOUBLE)
BOOL_TO_INT = _machine("bool_to_int", _WORD, PURE, value=_BOOL)
FLOAT_TO_BITS = _machine("float_to_bits", _WORD, PURE, value=_DOUBLE)
BITS_TO_FLOAT = _machine("bits_to_float", _DOUBLE, PURE, value=_WORD)

# Machine: memory. Atomic accesses are 64 bits wide.
LOAD = _machine("load", _SCALAR, READS, Access, base=_WORD, index=_WORD.optional)
STORE = _machine("store", _VOID, WRITES, Access, base=_WORD, index=_WORD.optional, value=_VALUE)
LOAD_ACQUIRE = _machine("load_acquire", _WORD, READS | WRITES, address=_WORD)
LOAD_VOLATILE = _machine("load_volatile", _WORD, READS | WRITES, address=_WORD)
STORE_RELEASE = _machine("store_release", _VOID, WRITES, address=_WORD, value=_WORD)
# The result is the old value.
COMPARE_EXCHANGE = _machine("compare_exchange", _WORD, READS | WRITES, address=_WORD, expected=_WORD, new=_WORD)
COPY = _machine("copy", _VOID, READS | WRITES, target=_WORD, source=_WORD, byte_count=_WORD)  # They may overlap.
FILL = _machine("fill", _VOID, WRITES, target=_WORD, byte=_WORD, byte_count=_WORD)
PREFETCH = _machine("prefetch", _VOID, WRITES, address=_WORD)  # The address need not be valid.

# Machine: the stack frame.
STACK_SLOT = _machine("stack_slot", _WORD, WRITES, int)  # The address of that many bytes, aligned to 16.
STACK_POINTER = _machine("stack_pointer", _INT, PURE)  # An address in or next to this frame.
SPILL_REGISTERS = _machine("spill_registers", _VOID, READS | WRITES)  # Saves the callee-saved registers in this frame.
KEEP_ALIVE = _machine("keep_alive", _VOID, WRITES, pointer=_WORD)  # It stays in a register or on the stack until here.
PIN = _machine("pin", _VOID, WRITES, value=_INT)  # LLVM must not reassociate its low 32 bits with later terms.

# Machine: calls.
INVOKE = _machine("invoke", _VALUE_OR_VOID, ANYTHING, Function, arguments=_VALUE.variadic)
INVOKE_HOT = _machine("invoke_hot", _VALUE_OR_VOID, ANYTHING, Function, arguments=_VALUE.variadic)  # Inlining.WHEN_HOT
# `callee` is the address of a function that may throw.
INVOKE_POINTER = _machine("invoke_pointer", _VALUE_OR_VOID, ANYTHING, callee=_WORD, arguments=_VALUE.variadic)
# If the function has no name, the first operand is its address.
CALL_C = _define("call_c", Tier.ALL, _SCALAR_OR_VOID, USES_MEMORY, CFunction, {"arguments": _VALUE.variadic})
