"""Specializations: the copies of a function that are analysed, and later compiled, each for its own callers."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, final

from jsvm.infer import types
from jsvm.infer.clones.contexts import Context
from jsvm.infer.intraprocedural.initial_shape import InitialShape
from jsvm.infer.solver import Priority, RuntimeVariable, Solver, Task, TypeVariable
from jsvm.infer.types import Type
from jsvm.ir import ops
from jsvm.ir.cfg import Dominators, Loops
from jsvm.ir.entities import Captured, FunctionInfo, Key, ScopeRecord
from jsvm.ir.graph import NULL, Block, Constant, Edge, Function, Instr, Value, get_op

if TYPE_CHECKING:
    from jsvm.infer.objects import AbstractObject

# Sizes are in instructions.
_MIN_LARGE_PACKAGE_SIZE = 6000
_FREE_CLONE_SIZE = 20_000
_MAX_ESCAPED_FUNCTIONS = 48
_CLONE_SIZE_FACTOR = 2
_MAX_TRIVIAL_SIZE = 60
_STARTUP_DIVISOR = 3
_CLASS_SETUP_KEYS = frozenset(["prototype", "setPrototypeOf", "__proto__"])
_COPYING_KEYS = frozenset(["assign", "defineProperty", "defineProperties"])


class Arguments(NamedTuple):
    positional: Sequence[Type]
    rest: Type | None = None  # The type of any number of further arguments.

    def at(self, index: int) -> Type:
        if index < len(self.positional):
            return self.positional[index]
        return types.UNDEFINED.join(self.rest or types.NOTHING)


@final
class CloneBudget:
    """Bounds the clones that one package causes, in proportion to its own code that is reached."""

    def __init__(self) -> None:
        self.original_size = 0
        self.cloned_size = 0
        self.escaped_function_count = 0

    @property
    def is_large(self) -> bool:
        return self.original_size >= _MIN_LARGE_PACKAGE_SIZE

    @property
    def is_spent_for_unknowns(self) -> bool:
        """A clone for unknown objects gains little, so a large package soon stops making even trivial ones."""
        return self.is_large and self.cloned_size > _FREE_CLONE_SIZE

    @property
    def has_collapsed(self) -> bool:
        """Whether so many of the package's functions have escaped that most of its objects will, whatever is cloned."""
        return self.escaped_function_count > _MAX_ESCAPED_FUNCTIONS

    def can_afford(self, body: Body, is_startup: bool) -> bool:
        """Start-up code is analysed first, and may spend only a part, so that most is left for the code that is hot."""
        limit = _FREE_CLONE_SIZE + _CLONE_SIZE_FACTOR * self.original_size
        is_trivial = body.size <= _MAX_TRIVIAL_SIZE and not (is_startup and body.looping)
        return is_trivial or self.cloned_size < (limit // _STARTUP_DIVISOR if is_startup else limit)


@final
class Body:
    """A function's generic IR, with what all of its specializations need to know about it."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.size = function.size()
        self.formal_count = 0
        self.counts_arguments = False
        self.uses_this = False
        self.is_compact = False  # A body for `new` that only calls the function.
        self.is_specialized = False
        self.initializers: dict[Instr, InitialShape] = {}  # The stores that belong to an initial shape.
        self._initial_shapes: dict[Instr, InitialShape] = {}
        for instr in function.instrs():
            if instr.op is ops.ARGUMENT and isinstance(index := instr.args[0], Constant):
                self.formal_count = max(self.formal_count, int(index.get_value(float)) + 1)
            elif instr.op in (ops.ARGUMENT, ops.ARGUMENT_COUNT, ops.REST_ARGUMENTS) or forwards_arguments(instr):
                self.counts_arguments = True
            elif instr.op is ops.THIS or instr.op is ops.NEW_TARGET:
                self.uses_this = True

    @cached_property
    def dominators(self) -> Dominators:
        return Dominators(self.function)

    @cached_property
    def makes_own_state(self) -> bool:
        """Whether a constructor fills a property with null or a new container, rather than with what it is given.

        Such objects go on to hold different things at different sites, which a vector or a tree node does not.
        """
        stored = (instr.args[2] for instr in self.function.instrs() if instr.op in (ops.SET, ops.DEFINE))
        return any(value is NULL or get_op(value) in (ops.ARRAY_OF, ops.CONSTRUCT) for value in stored)

    @cached_property
    def scope_records(self) -> list[ScopeRecord]:
        return [instr.get_attr(ScopeRecord) for instr in self.function.instrs() if instr.op is ops.NEW_SCOPE]

    @cached_property
    def is_factory(self) -> bool:
        """Whether it makes a class, links prototypes or returns a new closure."""
        return not self._constant_keys.isdisjoint(_CLASS_SETUP_KEYS) or any(
            (instr.op is ops.CLOSURE and instr.get_attr(FunctionInfo).is_class)
            or (instr.op is ops.RETURN and ops.CLOSURE in map(get_op, instr.args))
            for instr in self.function.instrs()
        )

    @cached_property
    def wraps_module(self) -> bool:
        """Whether it is a transpiler's helper for importing a module that may be CommonJS."""
        return self.size <= _MAX_TRIVIAL_SIZE and "__esModule" in self._constant_keys

    @cached_property
    def copies_properties(self) -> bool:
        """Whether it may add properties under names that it is given, as mixin and export helpers do."""
        is_keyed = any(instr.op is ops.SET and get_op(instr.args[1]) is ops.TO_KEY for instr in self.function.instrs())
        lists_keys = "keys" in self._constant_keys or any(instr.op is ops.HAS for instr in self.function.instrs())
        return (is_keyed and lists_keys) or not self._constant_keys.isdisjoint(_COPYING_KEYS)

    @cached_property
    def key_parameters(self) -> set[int]:
        """The indices of the arguments that it uses as property keys."""
        keys = [instr.args[1] for instr in self.function.instrs() if instr.op in (ops.GET, ops.SET, ops.HAS)]
        indices = set()
        for key in keys:
            while isinstance(key, Instr) and key.op in (ops.TO_KEY, *ops.NARROWINGS):
                key = key.args[0]
            if isinstance(key, Instr) and key.op is ops.ARGUMENT and isinstance(key.args[0], Constant):
                indices.add(int(key.args[0].get_value(float)))
        return indices

    @cached_property
    def assigned_prototypes(self) -> set[Value]:
        """The values that it assigns to a property named `prototype`."""
        stores = (instr for instr in self.function.instrs() if instr.op is ops.SET)
        return {
            each.args[2] for each in stores if isinstance(key := each.args[1], Constant) and key.value == "prototype"
        }

    @cached_property
    def _constant_keys(self) -> set[object]:
        accesses = (instr for instr in self.function.instrs() if instr.op in (ops.GET, ops.SET))
        return {key.value for instr in accesses if isinstance(key := instr.args[1], Constant)}

    @cached_property
    def looping(self) -> set[Block]:
        return set(Loops(self.dominators).innermost) if len(self.function.blocks) > 1 else set()

    def get_initial_shape(self, allocation: Instr, block: Block, position: int) -> InitialShape:
        if allocation not in self._initial_shapes:
            self._initial_shapes[allocation] = shape = InitialShape(allocation, block, position, self.dominators)
            self.initializers.update(dict.fromkeys(shape.stores, shape))
        return self._initial_shapes[allocation]

    @cached_property
    def shape_after_super(self) -> InitialShape | None:
        """What a derived constructor adds to `this`, if it calls `super` in one place."""
        calls = [
            (instr, block, position)
            for block in self.function.blocks
            for position, instr in enumerate(block.instrs)
            if is_super_call(instr)
        ]
        return self.get_initial_shape(*calls[0]) if len(calls) == 1 else None


def is_super_call(instr: Instr) -> bool:
    """Whether it constructs the function's own parent class with the function's own new.target."""
    if instr.op not in (ops.CONSTRUCT, ops.CONSTRUCT_SPREAD):
        return False
    return get_op(instr.args[0]) is ops.PROTOTYPE_OF and get_op(instr.args[1]) is ops.NEW_TARGET


def forwards_arguments(instr: Instr) -> bool:
    """Whether this call passes on the function's own arguments."""
    return instr.op is ops.FORWARD or (instr.op is ops.CONSTRUCT_SPREAD and len(instr.args) == 2)


@final
class Specialization:
    """`arity` is None for a specialization that takes a count and a vector, as the generic convention does."""

    def __init__(
        self, body: Body, function: AbstractObject | None, is_construct: bool, arity: int | None, budget: CloneBudget
    ) -> None:
        self.body = body
        self.function = function  # None for an entry point.
        self.is_construct = is_construct
        self.arity = arity
        self.new_variable = RuntimeVariable if self.is_runtime else TypeVariable
        self.this = self.new_variable()  # Or new.target.
        self.arguments = [self.new_variable() for _ in range(body.formal_count if arity is None else arity)]
        self.any_argument = self.new_variable()
        self.result = self.new_variable()
        self.variables: dict[Value, TypeVariable] = {}
        self.reached: set[Block] = set()
        self.taken: set[Edge] = set()
        self.nodes: list[Node] = []

        self.key: Hashable = None
        self.callers: dict[CallSite, None] = {}
        self.construction: Instr | None = None  # The `new` that has this copy of a constructor to itself.
        self.creator: Specialization | None = None
        self.is_generic_entry = False  # Its address is in the function's shape.
        self.may_run_once = False
        self.context: Context | None = None
        self.budget = budget
        self.charged_size = 0  # What it adds to the budget's `cloned_size` while it has callers.
        self.is_dormant = False  # See dormancy.py.
        self.suspended_tasks: dict[Task, None] = {}
        self.is_startup = False  # It was made for a call from code that runs once, or from a built-in that that calls.
        self.is_setup = False  # A free copy, for one call that sets up a class or a module's exports.

    @property
    def function_info(self) -> FunctionInfo | None:
        return self.function.function_info if self.function else None

    @property
    def is_runtime(self) -> bool:
        return self.function_info is not None and self.function_info.is_runtime

    @property
    def name(self) -> str:
        return self.body.function.name


@final
class CallSite:
    """The calls that one instruction may make for one purpose."""

    __slots__ = (
        "calls_unknown",
        "clones",
        "is_generic",
        "is_speculative",
        "likely",
        "method_name",
        "node",
        "skips_call",
        "targets",
    )

    def __init__(self, node: Node) -> None:
        self.node = node
        self.targets: dict[AbstractObject, Specialization] = {}
        self.is_generic = False  # Too many targets to tell apart: it calls through the callee's shape.
        self.clones: list[Specialization] = []  # Those that were made for it.
        self.calls_unknown = False  # It may call any escaped function, beside its `targets`.
        self.likely: CallSite | None = None  # The escaped functions that it tests for first, and calls directly.
        self.is_speculative = False  # It is another site's `likely`.
        self.method_name: Key | None = None  # For `o.name()`; see stubs.py.
        self.skips_call = False  # `f.call(x, y)`, compiled as a call of `f`.

    @property
    def has_user_target(self) -> bool:
        return self.calls_unknown or not all(function.is_builtin for function in self.targets)


@final
class Node(Task):
    """An instruction of a specialization."""

    __slots__ = (
        "_resume",
        "block",
        "call_site",
        "inputs",
        "instr",
        "is_blocking",
        "made",
        "operator_site",
        "position",
        "proxy_site",
        "solver",
        "specialization",
    )

    def __init__(
        self,
        solver: Solver,
        resume: Callable[[Node], None],
        specialization: Specialization,
        block: Block,
        position: int,
        inputs: list[TypeVariable],
    ) -> None:
        self.instr = block.instrs[position]
        super().__init__(Priority.NORMAL if self.instr.op.effects == ops.ANYTHING else Priority.HIGH)
        self.solver = solver
        self._resume = resume
        self.specialization = specialization
        self.block = block
        self.position = position
        self.inputs = inputs
        self.is_blocking = False  # It has produced no value yet, so what follows it has not been reached.
        self.call_site: CallSite | None = None  # The callees of a call, or the accessors of a property access.
        self.operator_site: CallSite | None = None  # The runtime function that implements an operator or a conversion.
        self.proxy_site: CallSite | None = None  # The runtime function that applies the op to a proxy.
        self.made: dict[AbstractObject | None, list[AbstractObject]] = {}  # What it allocates, by prototype.

    def run(self) -> None:
        if self.specialization.is_dormant:
            self.specialization.suspended_tasks[self] = None
        else:
            self._resume(self)

    def get_call_site(self) -> CallSite:
        self.call_site = self.call_site or CallSite(self)
        return self.call_site

    def get_operator_site(self) -> CallSite:
        self.operator_site = self.operator_site or CallSite(self)
        return self.operator_site

    def is_initializer(self, owner: AbstractObject, key: Key | None) -> bool:
        """Whether this store always finds a new object that no code has observed. Final only at the fixed point."""
        shape = self.specialization.body.initializers.get(self.instr)
        if shape is None or key not in (owner.initial_keys or ()):
            return False
        return not shape.follows_super or shape in (owner.initial_shapes or ())

    @property
    def call_sites(self) -> list[CallSite]:
        sites = (self.call_site, self.call_site and self.call_site.likely, self.operator_site, self.proxy_site)
        return [site for site in sites if site]

    @property
    def scope_record(self) -> ScopeRecord:
        """The scope that the instruction names, as the specialization's context renames it."""
        record = self.instr.get_attr(ScopeRecord)
        context = self.specialization.context
        return context.rename_record(record) if context else record

    @property
    def captured(self) -> Captured:
        """The variable that the instruction names, as the specialization's context renames it."""
        variable = self.instr.get_attr(Captured)
        context = self.specialization.context
        return context.rename_variable(variable) if context else variable

    @property
    def is_in_initial_shape(self) -> bool:
        """Whether it is a store that belongs to an initial shape."""
        return self.instr in self.specialization.body.initializers

    @property
    def is_startup(self) -> bool:
        return self.may_run_once or (self.specialization.is_runtime and self.specialization.is_startup)

    @property
    def may_run_once(self) -> bool:
        return self.specialization.may_run_once and not self.is_looping

    @property
    def is_in_loop_header(self) -> bool:
        dominators = self.specialization.body.dominators
        return any(dominators.dominates(self.block, source) for source, _ in dominators.incoming[self.block])

    @property
    def is_looping(self) -> bool:
        return self.block in self.specialization.body.looping
