"""Checks and lowers expressions.

Constants are folded during lowering, and a branch on a constant lowers only its live side. Top-level initializers are
lowered by the same code, and must fold to constants.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol

from jsvm.core_compiler import operators
from jsvm.core_compiler.files import CoreFile
from jsvm.core_compiler.types import (
    BOOL,
    F64,
    I64,
    VALUE,
    Entity,
    Intrinsic,
    MemoryLocation,
    Operand,
    Record,
    Routine,
    Signature,
    Type,
    Variable,
    get_known_integer,
    make_literal,
    wrap_to_storage,
)
from jsvm.ir import ops
from jsvm.ir.builder import Builder
from jsvm.ir.graph import NULL, Block, CFunction, Constant, Function, Rep, Storage, Value, make_int
from jsvm.ir.memory import Address, Data
from jsvm.syntax import ast
from jsvm.syntax.source import Span


class Library(Protocol):
    """What lowering needs from `library.CoreLibrary`, which itself uses lowering to evaluate declarations."""

    def resolve(self, file: CoreFile, name: str, use: ast.Node | None = None) -> Entity: ...

    def get_record(self, name: str) -> Record: ...

    def get_string(self, text: str) -> Data: ...

    def declare_function(self, name: str) -> Function: ...

    def parse_signature(self, file: CoreFile, text: str, node: ast.Node) -> Signature: ...

    def lower_intrinsic(self, lowering: ExpressionLowering, name: str, call: ast.CallExpression) -> Entity: ...


class ExpressionLowering:
    def __init__(self, library: Library, file: CoreFile, function: Function, is_static: bool = False) -> None:
        self.library = library
        self.file = file
        self.error = file.error
        self.function = function
        self.is_static = is_static
        self.builder = Builder(function)
        self.scopes: list[dict[str, Entity]] = [{}]
        self._reached: set[Block] = set()

    # Control flow. A block that no edge has reached is never entered, so nothing is lowered into it.

    def jump(self, target: Block, *args: Value) -> None:
        if self.builder.block is not None:
            self._reached.add(target)
            self.builder.jump(target, *args)

    def mark_reachable(self, *targets: Block) -> None:
        if self.builder.block is not None:
            self._reached.update(targets)

    def enter(self, block: Block) -> bool:
        self.builder.block = block if block in self._reached else None
        return self.builder.block is not None

    def branch_on(self, node: ast.Expression, then: Block, otherwise: Block) -> None:
        match node:
            case ast.LogicalExpression(operator="&&" | "||"):
                rest = self.function.new_block()
                self.branch_on(node.left, *((rest, otherwise) if node.operator == "&&" else (then, rest)))
                if self.enter(rest):
                    self.branch_on(node.right, then, otherwise)
            case ast.UnaryExpression(operator="!"):
                self.branch_on(node.argument, otherwise, then)
            case ast.CallExpression(callee=ast.Identifier(name="unlikely"), arguments=[condition]):
                rare = self.function.new_block(cold=True)
                self.branch_on(condition, rare, otherwise)
                self.enter(rare)
                self.jump(then)
            case _:
                value = self.lower_value(node, BOOL)
                if isinstance(value, Constant):
                    self.jump(then if value.value else otherwise)
                else:
                    self.mark_reachable(then, otherwise)
                    self.builder.branch(value, then, otherwise)

    def emit(self, op: ops.Op, type: Type, *args: Value, attr: Any = None) -> Operand:
        return Operand(self.builder.emit(op, *args, attr=attr, rep=type.rep), type)

    # Expressions. Each method accepts fewer kinds of entity than the one before.

    def lower_entity(self, node: ast.Expression) -> Entity:
        match node:
            case ast.Identifier(name=name):
                for scope in reversed(self.scopes):
                    if name in scope:
                        return scope[name]
                return self.library.resolve(self.file, name, node)
            case ast.Literal():
                return self._lower_literal(node)
            case ast.MemberExpression(computed=False, optional=False, property=ast.Identifier(name=name)):
                return self._lower_field(node, name)
            case ast.BinaryExpression():
                return self.lower_binary(
                    node, node.operator, self.lower_operand(node.left), self.lower_operand(node.right)
                )
            case ast.CallExpression(optional=False):
                return self._lower_call_expression(node)
            case ast.AssignmentExpression():
                return self._lower_assignment(node)
            case ast.UpdateExpression():
                lvalue = self._lower_lvalue(node.argument)
                before = self._read(lvalue)
                after = self._write(node, lvalue, self.lower_binary(node, node.operator[0], before, make_literal(1)))
                return after if node.prefix else before
            case ast.UnaryExpression():
                return self._lower_unary(node)
            case ast.LogicalExpression(operator="&&"):
                return self._lower_conditional(
                    node, node.left, lambda: self._lower_condition(node.right), lambda: make_literal(False)
                )
            case ast.LogicalExpression(operator="||"):
                return self._lower_conditional(
                    node, node.left, lambda: make_literal(True), lambda: self._lower_condition(node.right)
                )
            case ast.ConditionalExpression():
                first, second = node.consequent, node.alternate
                return self._lower_conditional(
                    node, node.test, lambda: self.lower_result(first), lambda: self.lower_result(second)
                )
            case ast.SequenceExpression():
                return [self.lower_result(each) for each in node.expressions][-1]
        raise self.error(node, "the core dialect has no such expression")

    def lower_result(self, node: ast.Expression) -> Entity:
        """Like `lower_entity`, but loads the value of a variable or a memory location."""
        entity = self.lower_entity(node)
        if isinstance(entity, Variable | MemoryLocation):
            return self._read(entity)
        if isinstance(entity, Operand) and isinstance(entity.value, Constant) and not self.is_static:
            address = entity.value.value
            if isinstance(address, Address):
                return self.emit(ops.IADD, entity.type, Constant(address.target, Rep.INT), make_int(address.offset))
        return entity

    def lower_operand(self, node: ast.Expression) -> Operand:
        entity = self.lower_result(node)
        if not isinstance(entity, Operand) or entity.type.storage is None:
            raise self.error(node, "this has no value", "`addressOf(f)` gives the address of a function")
        return entity

    def lower_value(self, node: ast.Expression, type: Type) -> Value:
        return self.coerce(node, self.lower_operand(node), type)

    def evaluate_constant(self, node: ast.Expression, type: Type) -> Any:
        value = self.lower_value(node, type)
        if not isinstance(value, Constant):
            raise self.error(node, "this must be a constant")
        return value.value

    def resolve_type(self, node: ast.Expression) -> Type:
        entity = self.lower_entity(node)
        if not isinstance(entity, Type):
            raise self.error(node, "expected a type")
        return entity

    # Types.

    def coerce(self, node: ast.Node, operand: Operand, type: Type) -> Value:
        """The only implicit conversion is of an integer constant to `f64`."""
        if operand.type.rep is type.rep or (operand.type.is_word and type.is_word):
            return operand.value
        number = get_known_integer(operand.value)
        if type.rep is Rep.FLOAT and operand.type is I64 and number is not None:
            return make_literal(float(number)).value
        hint = "compare it: conditions are `bool`" if type is BOOL else "convert it with `i64(x)` or `f64(x)`"
        raise self.error(node, f"expected {type}, but this is {operand.type}", hint)

    def unify(self, node: ast.Node, left: Operand, right: Operand) -> tuple[Value, Value, Type]:
        type = right.type if left.type is I64 or (right.type.record and not left.type.record) else left.type
        return self.coerce(node, left, type), self.coerce(node, right, type), type

    def convert(self, node: ast.Node, operand: Operand, type: Type) -> Operand:
        value, storage = operand.value, type.storage
        if storage is None:
            raise self.error(node, "nothing converts to void")
        if type is BOOL:
            return operand if operand.type is BOOL else self.lower_binary(node, "!==", operand, make_literal(0))
        if type.rep is Rep.TAGGED and not operand.type.is_word:
            raise self.error(node, f"{operand.type} doesn't convert to {type}")
        known = value.value if isinstance(value, Constant) else None
        if operand.type is BOOL:
            as_integer = self.emit(ops.BOOL_TO_INT, I64, value) if known is None else make_literal(int(known is True))
            return self.convert(node, as_integer, type)
        if type.rep is Rep.FLOAT and operand.type.is_word:
            value = (
                make_literal(float(known)) if isinstance(known, int) else self.emit(ops.INT_TO_FLOAT, F64, value)
            ).value
        elif type.is_word and operand.type.rep is Rep.FLOAT:
            if isinstance(known, float) and abs(known) < 2.0**63:
                value = make_literal(int(known)).value
            else:
                value = self.emit(ops.FLOAT_TO_INT, I64, value).value
        if type.widened is type:
            return Operand(value, type)
        number = get_known_integer(value)
        if number is not None:
            return make_literal(wrap_to_storage(number, storage))
        return self.emit(ops.WRAP, type.widened, value, attr=storage)

    # Operators.

    def lower_binary(self, node: ast.Node, symbol: str, left: Operand, right: Operand) -> Operand:
        first, second, type = self.unify(node, left, right)
        operator = operators.BY_REP[type.rep].get(symbol)
        if operator is None:
            raise self.error(node, f"`{symbol}` is not defined on {type}")
        if type.is_word and (symbol not in "+-" or (symbol == "-" and right.type is not I64)):
            type = I64
        if symbol in ("<<", ">>", ">>>"):
            second = self.lower_binary(node, "&", Operand(second, I64), make_literal(63)).value
        if type.is_word and symbol in "/%" and get_known_integer(second) == 0:
            raise self.error(node, "division by zero")
        if isinstance(first, Constant) and isinstance(second, Constant):
            folded = self._fold(symbol, operator, first, second)
            if folded is not None:
                return Operand(folded.value, type) if folded.type is I64 else folded
        op = operator.op
        if op is None:
            raise self.error(node, f"`{symbol}` needs constants")
        args = (second, first) if operator.is_swapped else (first, second)
        attr = operators.FMOD if op is ops.CALL_C else None
        result = self.emit(op, BOOL if op.result is Rep.BOOL else type, *args, attr=attr)
        return self.emit(ops.BNOT, BOOL, result.value) if operator.is_negated else result

    def _fold(self, symbol: str, operator: operators.Operator, first: Constant, second: Constant) -> Operand | None:
        left, right = (each.value if (bits := get_known_integer(each)) is None else bits for each in (first, second))
        if isinstance(left, str) and isinstance(right, str) and symbol in operators.ON_STRINGS:
            return make_literal(operators.ON_STRINGS[symbol](left, right))
        if isinstance(left, int | float) and isinstance(right, int | float):
            with suppress(ArithmeticError, ValueError):  # Deferred to run time, which gives an infinity or NaN.
                return make_literal(operator.fold(left, right))
        if self.is_static and isinstance(left, Data | Address) and isinstance(right, int) and symbol in "+-":
            target, offset = left if isinstance(left, Address) else (left, 0)
            return Operand(Constant(Address(target, operator.fold(offset, right)), Rep.INT), I64)
        return None

    def _lower_unary(self, node: ast.UnaryExpression) -> Operand:
        operand = self.lower_operand(node.argument)
        value = operand.value
        if node.operator == "!":
            value = self.coerce(node.argument, operand, BOOL)
            return make_literal(not value.value) if isinstance(value, Constant) else self.emit(ops.BNOT, BOOL, value)
        if node.operator == "~":
            return self.lower_binary(node, "^", operand, make_literal(-1))
        if node.operator != "-":
            raise self.error(node, f"the core dialect has no unary `{node.operator}`")
        if isinstance(node.argument, ast.Literal) and node.argument.raw == "0":
            return make_literal(-0.0)
        if operand.type.rep is Rep.FLOAT:
            return (
                make_literal(-value.get_value(float))
                if isinstance(value, Constant)
                else self.emit(ops.FNEG, operand.type, value)
            )
        return self.lower_binary(node, "-", make_literal(0), operand)

    def _lower_literal(self, node: ast.Literal) -> Operand:
        if node.bigint is not None:
            if int(node.bigint) >> 64:
                raise self.error(node, "this needs more than 64 bits")
            return make_literal(int(node.bigint))
        if node.regex is not None:
            raise self.error(node, "the core dialect has no regular expressions")
        if isinstance(node.value, float):
            has_radix = node.raw[:2].lower() in ("0x", "0o", "0b")
            if has_radix or (node.raw.replace("_", "").isdigit() and node.value < 2.0**63):
                return make_literal(int(node.raw, 0))
        return Operand(NULL, VALUE) if node.value is None else make_literal(node.value)

    def _lower_condition(self, node: ast.Expression) -> Operand:
        return Operand(self.lower_value(node, BOOL), BOOL)

    def _lower_conditional(self, node: ast.Node, test: ast.Expression, *arms: Callable[[], Entity]) -> Entity:
        starts = [self.function.new_block() for _ in arms]
        self.branch_on(test, *starts)
        lowered = [(arm(), self.builder.block) for start, arm in zip(starts, arms, strict=True) if self.enter(start)]
        ends = [(entity, end) for entity, end in lowered if end is not None]
        if not ends:  # Unreachable code: only the result's type matters.
            return arms[0]()
        if len(ends) == 1:
            only, self.builder.block = ends[0]
            return only
        (first, _), (second, _) = ends
        if not (isinstance(first, Operand) and isinstance(second, Operand)):
            raise self.error(node, "only a constant condition can choose between functions or types")
        *values, type = self.unify(node, first, second)
        join = self.function.new_block()
        for value, (_, self.builder.block) in zip(values, ends, strict=True):
            self.jump(join, *([value] if type.storage else []))
        self.enter(join)
        return Operand(join.add_param(type.rep), type) if type.storage else first

    # Lvalues.

    def _lower_field(self, node: ast.MemberExpression, name: str) -> MemoryLocation:
        base = self.lower_operand(node.object)
        if base.type.record is None:
            raise self.error(node.object, f"{base.type} has no fields", "cast it to a record, as in `StringCell(p)`")
        record = self.library.get_record(base.type.record)
        if name not in record.field_types:
            raise self.error(node.property, f"{base.type} has no field '{name}'")
        return MemoryLocation(
            (base.value,), record.struct.fields[name], record.field_types[name], record.getters.get(name)
        )

    def _lower_lvalue(self, node: ast.Expression) -> Variable | MemoryLocation:
        lvalue = self.lower_entity(node)
        if not isinstance(lvalue, Variable | MemoryLocation):
            raise self.error(node, "this can't be assigned")
        return lvalue

    def _read(self, lvalue: Variable | MemoryLocation) -> Operand:
        if isinstance(lvalue, Variable):
            return self.emit(ops.READ, lvalue.type, attr=lvalue.local)
        if lvalue.getter is not None:
            getter = self.library.declare_function(lvalue.getter)
            return self.emit(ops.INVOKE, lvalue.type.widened, *lvalue.address, attr=getter)
        return self.emit(ops.LOAD, lvalue.type.widened, *lvalue.address, attr=lvalue.access)

    def lower_peek(self, field: ast.Expression) -> Operand:
        """Read a field without calling its getter."""
        lvalue = self._lower_lvalue(field)
        return self._read(lvalue._replace(getter=None) if isinstance(lvalue, MemoryLocation) else lvalue)

    def _write(self, node: ast.Node, lvalue: Variable | MemoryLocation, operand: Operand) -> Operand:
        value = self.coerce(node, operand, lvalue.type)
        if isinstance(lvalue, Variable):
            self.builder.emit(ops.WRITE, value, attr=lvalue.local)
        else:
            self.builder.emit(ops.STORE, *lvalue.address, value, attr=lvalue.access)
        return Operand(value, lvalue.type.widened)

    def _lower_assignment(self, node: ast.AssignmentExpression) -> Operand:
        lvalue = self._lower_lvalue(node.left)
        symbol = node.operator[:-1]
        if not symbol:
            return self._write(node.right, lvalue, self.lower_operand(node.right))
        before = self._read(lvalue)
        if symbol not in ("&&", "||"):
            return self._write(node, lvalue, self.lower_binary(node, symbol, before, self.lower_operand(node.right)))
        assign, done = self.function.new_block(), self.function.new_block()
        self.mark_reachable(assign, done)
        targets = (assign, done) if symbol == "&&" else (done, assign)
        self.builder.branch(self.coerce(node.left, before, BOOL), *targets)
        self.enter(assign)
        self._write(node.right, lvalue, self.lower_operand(node.right))
        self.jump(done)
        self.enter(done)
        return self._read(lvalue)

    # Calls.

    def _lower_call_expression(self, node: ast.CallExpression) -> Entity:
        callee = self.lower_entity(node.callee)
        if isinstance(callee, Intrinsic):
            return self.library.lower_intrinsic(self, callee.name, node)
        if isinstance(callee, Type):
            self.require_arguments(node, node.arguments, 1)
            return self.convert(node, self.lower_operand(node.arguments[0]), callee)
        if not isinstance(callee, Routine):
            raise self.error(node.callee, "this is not a function")
        return self.lower_call(node, callee, node.arguments)

    def lower_call(
        self, node: ast.Node, callee: Routine, arguments: Sequence[ast.Expression], *address: Value
    ) -> Operand:
        params, result = callee.signature
        args = self.lower_arguments(node, arguments, params)
        self.builder.span = Span(self.file.source, node.start, node.end)
        target = callee.target
        op = ops.CALL_C if isinstance(target, CFunction) else ops.INVOKE
        operand = self.emit(op, result.widened, *address, *args, attr=target)
        if isinstance(target, CFunction) and "noreturn" in target.attributes:
            self.builder.terminate(ops.UNREACHABLE)
        return operand

    def lower_arguments(
        self, node: ast.Node, arguments: Sequence[ast.Expression], params: Sequence[Type]
    ) -> list[Value]:
        self.require_arguments(node, arguments, len(params))
        return [self.lower_value(argument, param) for argument, param in zip(arguments, params, strict=True)]

    def require_arguments(self, node: ast.Node, arguments: Sequence[ast.Expression], count: int) -> None:
        if len(arguments) != count:
            raise self.error(node, f"expected {count} argument{'s' * (count != 1)}, but got {len(arguments)}")

    def get_storage(self, node: ast.Node, type: Type) -> Storage:
        if type.storage is None:
            raise self.error(node, "void can't be stored")
        return type.storage
