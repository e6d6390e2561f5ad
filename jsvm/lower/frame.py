"""The state of one function while it is lowered.

Each module of rules fills its own `RuleTable`, and `rules.py` merges them. Rules recurse through `lower_expression` and
`lower_statement`, so their modules need no cyclic imports. Instructions emitted in unreachable code are discarded.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from jsvm.core_compiler.library import CoreLibrary
from jsvm.diagnostics import CompileError
from jsvm.ir import model, ops
from jsvm.ir.entities import Captured, FunctionInfo, PatternTable, ScopeRecord, StaticObject, Symbol
from jsvm.ir.graph import UNDEFINED, Block, CFunction, Constant, Edge, Function, Instr, Local, Rep, Value
from jsvm.ir.ssa import promote_locals
from jsvm.lower import constants
from jsvm.lower.assumptions import Assumptions
from jsvm.lower.coroutines.state_machine import split_coroutine
from jsvm.lower.emitter import Emitter, Paths
from jsvm.lower.variables.bindings import Bindings
from jsvm.lower.variables.storage import Storage
from jsvm.syntax import ast
from jsvm.syntax.checks.subset import find_unsupported_feature
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import Binding, ExportsValue, Module
from jsvm.syntax.parse.literals import to_code_units
from jsvm.syntax.scopes.variables import Variable
from jsvm.syntax.source import Span

_MAX_QUOTED_LENGTH = 60


class RuleTable:
    """The lowering function for each class of node. Used as a decorator, it adds one."""

    def __init__(self) -> None:
        self.expressions: dict[type, Callable[[Frame, Any], Value]] = {}
        self.statements: dict[type, Callable[[Frame, Any], None]] = {}

    def __call__[Rule: Callable[..., Any]](
        self, *node_types: type[ast.Node], as_statement: bool = False
    ) -> Callable[[Rule], Rule]:
        """Function and class nodes have two rules; `as_statement` selects the one for declarations."""

        def register(rule: Rule) -> Rule:
            for node_type in node_types:
                is_expression = issubclass(node_type, ast.Expression) and not as_statement
                (self.expressions if is_expression else self.statements)[node_type] = rule
            return rule

        return register

    @classmethod
    def merge(cls, *tables: RuleTable) -> RuleTable:
        merged = cls()
        for table in tables:
            merged.expressions |= table.expressions
            merged.statements |= table.statements
        return merged


class BuiltinAccess(Protocol):
    """The part of `builtins.Builtins` that rules use."""

    @property
    def global_object(self) -> StaticObject: ...
    @property
    def original_globals(self) -> StaticObject: ...
    def get_global(self, name: str) -> Constant | None: ...
    def make_function(self, info: FunctionInfo, name: str = "") -> StaticObject: ...


class ModuleAccess(Protocol):
    """The part of `modules.ModuleLoader` that rules use."""

    def require(self, frame: Frame, specifier: str, node: ast.Node) -> Value: ...
    def import_dynamically(self, frame: Frame, specifier: str, node: ast.ImportExpression) -> Value: ...
    def get_namespace(self, frame: Frame, module: Module) -> Value: ...
    def read_commonjs_import(self, frame: Frame, binding: ExportsValue) -> Value: ...
    def get_import_meta(self, frame: Frame) -> Value: ...
    def get_environment(self, frame: Frame) -> Value: ...


class ProgramContext(Protocol):
    """The whole-program state that rules use. `program.Program` implements it."""

    graph: ModuleGraph
    core: CoreLibrary
    patterns: PatternTable
    debug: bool
    assumptions: Assumptions
    rules: RuleTable
    storage: Storage
    bindings: Bindings
    host_functions: dict[str, CFunction]
    template_objects: dict[ast.Node, Captured]

    @property
    def adapter(self) -> Module | None: ...
    @property
    def builtins(self) -> BuiltinAccess: ...
    @property
    def loader(self) -> ModuleAccess: ...
    @property
    def well_known_symbols(self) -> Mapping[str, Symbol]: ...
    def is_mentioned(self, word: str) -> bool: ...
    def may_replace_global(self, name: str) -> bool: ...
    def may_be_computed_global(self, name: str) -> bool: ...
    def builtin(self, path: str) -> StaticObject: ...
    def operator(self, name: str) -> StaticObject: ...
    def find_host_placeholder(self, name: str) -> Constant | None: ...
    def exported(self, name: str, module: Module) -> Binding: ...
    def get_function_info(
        self, node: ast.FunctionAST | ast.ClassAST, module: Module, name: str, is_builtin: bool = False
    ) -> FunctionInfo: ...


class JumpTarget:
    """A statement that `break` or `continue` may name."""

    def __init__(self, labels: Sequence[str], is_loop: bool = False, is_switch: bool = False) -> None:
        self.labels = labels
        self.is_loop = is_loop
        self.is_switch = is_switch
        self.breaks: Paths = []
        self.continues: Paths = []

    def accepts(self, label: str | None, is_break: bool) -> bool:
        if label is not None:
            return label in self.labels
        return self.is_loop or (is_break and self.is_switch)


class Cleanup:
    """Code to emit on each jump out of a region. `handler` is the exception handler outside the region."""

    def __init__(self, emit: Callable[[], None], handler: Edge | None) -> None:
        self.emit = emit
        self.handler = handler


class Finalizer:
    """A `finally` block, which is emitted once. `reason` holds the index in `exits` of the jump to take after it."""

    def __init__(self) -> None:
        self.reason = Local("reason")
        self.entries: Paths = []
        self.exits: list[Callable[[], None]] = []


class Receiver:
    """A `this` that belongs to the frame. It lives in a local, and is copied to its scope only for arrows.

    value: set once it is bound on every path.
    statement, boundary: the current statement at the function's top level, and where its code starts.
    is_published: it has been copied to the scope record, or will be when it is bound.
    """

    def __init__(self) -> None:
        self.value: Value | None = None
        self.may_be_bound = False
        self.statement: ast.Node | None = None
        self.boundary: tuple[Block, int] | None = None
        self.is_published = False


class Coroutine:
    """The state of a generator or async function while it is lowered; see coroutines/state_machine.py.

    resume: the function that gets all the code after the first suspension point.
    scope: the record that holds the state and the spilled values.
    suspensions: the blocks that end at a suspension point.
    async_generator: the generator object, in an async generator.
    """

    def __init__(self, resume: Function, scope: Instr) -> None:
        self.resume = resume
        self.scope = scope
        self.suspensions: list[Block] = []
        self.async_generator: Value | None = None


class Frame(Emitter):
    def __init__(
        self, program: ProgramContext, module: Module, name: str, span: Span | None, result: Rep = Rep.TAGGED
    ) -> None:
        super().__init__(Function(name, result, span))
        self.program = program
        self.storage = program.storage
        self.module = module
        self.span = span
        self.is_runtime = module.source.is_runtime
        self.strict = True
        self.source_function: ast.FunctionAST | None = None
        self.outer: ScopeRecord | None = None  # The record of the scope that the callee was made in.
        self.scopes: dict[ScopeRecord, Value | Local] = {}
        self.locals: dict[Variable, Local] = {}
        self.initial_values: dict[Variable, Value] = {}  # For variables that are never reassigned.
        self.receivers: dict[Variable, Receiver] = {}
        self.regions: list[JumpTarget | Cleanup | Finalizer] = []
        self.labels: dict[ast.Node, list[str]] = {}  # The labels of each loop.
        self.short_circuits: Paths = []  # The paths that skip the innermost optional chain.
        self.inferred_names: dict[ast.Node, Value] = {}  # For the anonymous function or class that comes next.
        self.closure_count = 0
        self.catch_depth = 0  # The enclosing `try` blocks of the source that have a `catch` clause.
        self.coroutine: Coroutine | None = None
        self.disposers: list[Value] = []  # One for each enclosing block that has `using` declarations.
        self.emit_return: Callable[[Value], None] = lambda value: self.terminate(ops.RETURN, value)
        self._rules = program.rules
        self._prologue: list[Instr] = []
        self._invariants: dict[ops.Op, Value] = {}

    def finish(self) -> Function:
        if self.block is not None:
            self.emit_return(UNDEFINED)
        self.function.entry.instrs[:0] = self._prologue
        if self.coroutine is None:
            promote_locals(self.function)
        else:
            split_coroutine(self.function, self.coroutine.resume, self.coroutine.scope, self.coroutine.suspensions)
        return self.function

    # Syntax

    def lower_expression(self, node: ast.Expression) -> Value:
        kind = type(node)
        if self.span is None or kind is ast.Identifier or kind is ast.Literal:
            return self._rules.expressions[kind](self, node)
        outer = self.span
        self.span = Span(outer.source, node.start, node.end)
        value = self._rules.expressions[kind](self, node)
        self.span = outer
        return value

    def lower_statement(self, node: ast.Node) -> None:
        if self.block is not None:
            outer = self.set_location(node)
            self._rules.statements[type(node)](self, node)
            self.span = outer

    def set_location(self, node: ast.Node) -> Span | None:
        """Attribute what is emitted next to a node. Returns the span to restore."""
        outer = self.span
        if outer is not None:
            self.span = Span(outer.source, node.start, node.end)
        return outer

    def get_source_text(self, node: ast.Node) -> str:
        """A node's text, for an error message."""
        if node.end - node.start > _MAX_QUOTED_LENGTH:
            return "(intermediate value)"
        return to_code_units(self.module.source.text[node.start : node.end])

    def make_error(self, node: ast.Node, message: str) -> CompileError:
        return CompileError.at(self.module.span(node), message)

    def trap(self, feature: str) -> Value:
        self.mark_cold()
        self.terminate(ops.TRAP, attr=feature)
        return UNDEFINED

    def trap_unsupported(self, node: ast.Node) -> Value:
        """Trap on a feature outside the subset. `check_subset` has already rejected it in the user's own files."""
        feature = find_unsupported_feature(node)
        assert feature is not None
        return self.trap(feature)

    # Values that hold throughout the function

    def get_invariant(self, op: ops.Op, kinds: int) -> Value:
        """The callee, new.target or argument count."""
        if op not in self._invariants:
            self._invariants[op] = self._emit_in_prologue(op, (), None, kinds)
        return self._invariants[op]

    def get_callee(self) -> Value:
        return self.get_invariant(ops.CALLEE, model.FUNCTION)

    def get_argument_count(self) -> Value:
        return self.get_invariant(ops.ARGUMENT_COUNT, model.NUMBER)

    def get_scope(self, record: ScopeRecord | None) -> Value:
        """The current instance of a scope that the code is in."""
        if record is None:
            return UNDEFINED
        if record not in self.scopes:
            self._load_outer_scopes(record)
        scope = self.scopes[record]
        return self.read(scope) if isinstance(scope, Local) else scope

    def _load_outer_scopes(self, record: ScopeRecord) -> None:
        inner = self.outer
        assert inner is not None
        if inner not in self.scopes:
            self.scopes[inner] = self._emit_in_prologue(ops.CLOSURE_SCOPE, (), inner, model.ANY)
        while inner is not record:
            parent: ScopeRecord | None = inner.parent
            assert parent is not None
            if parent not in self.scopes:
                self.scopes[parent] = self._emit_in_prologue(
                    ops.PARENT_SCOPE, (self.get_scope(inner),), inner, model.ANY
                )
            inner = parent

    def _emit_in_prologue(self, op: ops.Op, args: Sequence[Value], attr: object, kinds: int) -> Instr:
        self._prologue.append(Instr(op, args, attr, None, self.function.span, (), kinds))
        return self._prologue[-1]

    def get_local(self, variable: Variable) -> Local:
        local = self.locals.get(variable)
        if local is None:
            local = self.locals[variable] = Local(variable.name)
        return local

    # The runtime

    def get_builtin(self, path: str) -> Value:
        return constants.static(self.program.builtin(path))

    def call_operator(self, name: str, *args: Value, kinds: int = model.ANY) -> Value:
        """Call an export of operators.js."""
        operator = constants.static(self.program.operator(name))
        return self.emit(ops.CALL, operator, UNDEFINED, *args, attr=name, kinds=kinds)

    def new_object(self, prototype: Value | None = None) -> Value:
        return self.emit(ops.NEW_OBJECT, prototype or self.get_builtin("Object.prototype"), kinds=model.PLAIN)

    def to_object(self, value: Value) -> Value:
        objects, primitives = self.fork_on_kind(value, model.OBJECT)
        return self.join_paths(
            objects, self.call_operator("toObject", self.resume_paths(primitives), kinds=model.OBJECT)
        )

    # Jumps

    def exit_regions(self, depth: int, emit_exit: Callable[[], None]) -> None:
        """Run the cleanups of all but the outermost `depth` regions, and then call `emit_exit`."""
        handler = self.handler
        for region in reversed(self.regions[depth:]):
            if isinstance(region, Cleanup):
                self.handler = region.handler
                region.emit()
            elif isinstance(region, Finalizer):
                self.enter_finalizer(region, lambda: self.exit_regions(depth, emit_exit))
                break
        else:
            self.handler = None
            emit_exit()
        self.handler = handler

    def return_value(self, value: Value) -> None:
        """Exit every region, and return `value`."""
        if not any(isinstance(region, Finalizer) for region in self.regions):
            self.exit_regions(0, lambda: self.emit_return(value))
            return
        result = Local("result")
        self.write(result, value)
        self.exit_regions(0, lambda: self.emit_return(self.read(result, value.kinds)))

    def enter_finalizer(self, finalizer: Finalizer, emit_exit: Callable[[], None]) -> None:
        if self.block is not None:
            self.write(finalizer.reason, constants.number(len(finalizer.exits)))
            finalizer.exits.append(emit_exit)
            finalizer.entries += self.end_path()
