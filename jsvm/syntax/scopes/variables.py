"""What scope analysis finds: variables, and the scopes that hold them.

Analysis leaves these on the tree:

- `Identifier.variable`, for every declaration and reference. None means a global (or a property name or label).
- `.variable` of `this`, `new.target`, `super` and private names. These are pseudo-variables, which exist only if used
  and are captured like any other. `super.x` and `super()` also have `this_variable`, and `super()` has `new_target`.
- `.scope` of programs, functions and classes, and of blocks, loops, switches, catch clauses, static blocks and object
  literals. On the second group it is None when there is nothing to hold.

Entering a scope makes its `variables` afresh and then its hoisted `functions`. The scope of a `for (;;)` is copied for
each iteration, and that of a `for`-`in` or `for`-`of` is entered for the right-hand side and again for each iteration.
A `var` starts as undefined. A `let`, a `const`, a class, a parameter and a derived constructor's `this` start
uninitialised, which can only be observed where `may_be_uninitialized` says so.
"""

from enum import Enum, auto
from typing import TYPE_CHECKING

from jsvm.syntax import ast

if TYPE_CHECKING:
    from jsvm.syntax.modules.records import Module

DEFAULT_EXPORT = "*default*"
"""The name of the variable behind `export default` of an expression or of a nameless function or class."""

COMMONJS_NAMES = ("exports", "require", "module", "__filename", "__dirname")


class VariableKind(Enum):
    VAR = auto()
    LET = auto()
    CONST = auto()
    CLASS = auto()  # A class declaration's outer binding, which behaves like a `let`.
    FUNCTION = auto()  # A function declaration: set on entry to its scope.
    PARAMETER = auto()
    CATCH = auto()
    IMPORT = auto()  # Has no storage: see `ModuleGraph.resolve_import`.
    COMMONJS = auto()  # One of `COMMONJS_NAMES`, set before the module's body runs. Exists only if mentioned.
    FUNCTION_NAME = auto()  # A function expression's own name: the callee. Writes throw if strict, else do nothing.
    CLASS_NAME = auto()  # A class's name inside it: a constant, set just before the static initialisers run.
    PRIVATE_NAME = auto()  # `#name`, in its class's scope. A getter and its setter share one.
    THIS = auto()
    NEW_TARGET = auto()
    ARGUMENTS = auto()
    HOME_OBJECT = auto()  # A class's prototype, or an object literal: `super.x` looks at its prototype.
    ACTIVE_CLASS = auto()  # A class's constructor: `super()` and a static `super.x` look at its prototype.


class ScopeKind(Enum):
    MODULE = auto()
    FUNCTION = auto()  # Parameters, and the body's declarations too unless there is a BODY.
    INITIALIZER = auto()  # The implied method that runs a class's instance fields, or its static fields and blocks.
    BODY = auto()  # A static block, or the body of a function whose parameters hold expressions.
    BLOCK = auto()  # A block or a switch.
    LOOP = auto()  # The `let` or `const` in a loop's head.
    CATCH = auto()
    CLASS = auto()
    OBJECT = auto()  # An object literal whose methods use `super`.


class ArgumentsUse(Enum):
    NONE = auto()
    READS = auto()  # Only `arguments.length` and `arguments[i]`, read in the function itself: no object is needed.
    OBJECT = auto()


class Variable:
    """One binding. Variables compare by identity.

    declaration: where the name is first declared; None for a pseudo-variable.
    definition: the function, class, declarator, class member or `export default` that gives it its first value.
    captured: an inner function uses it.
    reassigned: it may be written other than by one run of one initialiser (attempts on constants don't count).
    may_be_uninitialized: some use, here or in an importer, may come before the variable has its first value. It then
        throws, or for a `var` gives undefined. Each identifier has the same flag for that use alone.
    reads: the number of references that read it. Exporting is not reading.
    members: for an import used only as `name.member`, those members and whether each is called; else None.
    copied_from: for a `var` in a BODY, the parameter (or `arguments`) of the same name, whose value it starts with.
    copied_to: for a function in a block of sloppy code, the `var` that is assigned when its declaration is reached.
    """

    __slots__ = (
        "captured",
        "copied_from",
        "copied_to",
        "declaration",
        "definition",
        "exported",
        "kind",
        "may_be_uninitialized",
        "members",
        "name",
        "reads",
        "reassigned",
        "scope",
    )

    def __init__(self, name: str, kind: VariableKind, scope: Scope, declaration: ast.Node | None = None) -> None:
        self.name = name
        self.kind = kind
        self.scope = scope
        self.declaration = declaration
        self.definition: ast.Node | None = None
        self.captured = False
        self.reassigned = False
        self.may_be_uninitialized = False
        self.exported = False
        self.reads = 0
        self.members: dict[str, bool] | None = {} if kind is VariableKind.IMPORT else None
        self.copied_from: Variable | None = None
        self.copied_to: Variable | None = None

    def __repr__(self) -> str:
        return f"<{self.kind.name.lower()} {self.name}>"

    @property
    def is_constant(self) -> bool:
        """Whether assignment leaves it unchanged."""
        return self.kind in _CONSTANT_KINDS

    @property
    def value(self) -> ast.Node | None:
        """The function, class or expression that is the only value it is ever given."""
        match self.definition:
            case _ if self.reassigned:
                return None
            case ast.FunctionAST() | ast.ClassAST():
                return None if self.kind is VariableKind.HOME_OBJECT else self.definition
            case (
                ast.VariableDeclarator(id=ast.Identifier(), init=value)
                | ast.ExportDefaultDeclaration(declaration=value)
            ):
                return value
        return None

    @property
    def is_module_level(self) -> bool:
        """Whether it exists once in the whole program: its scope is in no function and no loop."""
        return self.scope.is_unique

    @property
    def module(self) -> Module:
        """The module that declares it."""
        scope = self.scope
        while scope.parent:
            scope = scope.parent
        assert isinstance(scope, ModuleScope)
        return scope.module


_CONSTANT_KINDS = (VariableKind.CONST, VariableKind.IMPORT, VariableKind.FUNCTION_NAME, VariableKind.CLASS_NAME)


class Scope:
    """A region with variables of its own.

    function: the function, initialiser or module whose code this is.
    variables: by name, pseudo-variables included.
    functions: the function declarations to instantiate on entry; for each variable, the last one.
    is_unique: it is entered at most once, as is a module, or a block or class at its top level outside any loop.
    """

    __slots__ = ("function", "functions", "is_unique", "kind", "node", "parent", "variables")
    function: FunctionScope

    def __init__(self, kind: ScopeKind, node: ast.Node, parent: Scope | None, in_loop: bool = False) -> None:
        self.kind = kind
        self.is_unique: bool = not in_loop and (parent is None or parent.is_unique)
        self.node = node
        self.parent = parent
        self.variables: dict[str, Variable] = {}
        self.functions: dict[Variable, ast.FunctionAST] = {}
        if parent:
            self.function = parent.function

    def add(self, name: str, kind: VariableKind, declaration: ast.Node | None = None) -> Variable:
        variable = self.variables[name] = Variable(name, kind, self, declaration)
        return variable

    def __repr__(self) -> str:
        return f"<{self.kind.name.lower()} scope of {', '.join(self.variables) or 'nothing'}>"


class FunctionScope(Scope):
    """The outermost scope of a function, a class's initialiser (whose `node` is the class) or a module.

    this, new_target, arguments, own_name: its pseudo-variables, each None if unused. An arrow has none.
    captures: the variables of enclosing functions that it or its inner functions use, but for module-level ones.
    aliases_parameters: the `arguments` object is needed, and its elements are the parameters (sloppy code only).
    writes_arguments: it assigns to or deletes an element of `arguments` directly, not through an alias.
    """

    __slots__ = (
        "aliases_parameters",
        "arguments",
        "arguments_use",
        "captures",
        "is_arrow",
        "is_derived_constructor",
        "new_target",
        "own_name",
        "strict",
        "this",
        "writes_arguments",
    )

    def __init__(self, kind: ScopeKind, node: ast.Node, parent: Scope | None, strict: bool) -> None:
        super().__init__(kind, node, parent)
        self.function = self
        self.is_unique = parent is None
        self.strict = strict
        self.is_arrow = isinstance(node, ast.FunctionAST) and node.form == "arrow"
        self.is_derived_constructor = False
        self.this: Variable | None = None
        self.new_target: Variable | None = None
        self.arguments: Variable | None = None
        self.own_name: Variable | None = None
        self.arguments_use = ArgumentsUse.NONE
        self.aliases_parameters = False
        self.writes_arguments = False
        self.captures: dict[Variable, None] = {}


class ModuleScope(FunctionScope):
    """A file's top level. Its `this` is undefined in an ES module, and the first `exports` in CommonJS.

    globals: every identifier in the file that names no variable, by name. Empty for a file of the runtime.
    assigned_globals: those of these names that are assigned to.
    """

    __slots__ = ("assigned_globals", "globals", "module")
    module: Module

    def __init__(self, program: ast.Program) -> None:
        super().__init__(ScopeKind.MODULE, program, None, program.strict or program.source_type == "module")
        self.globals: dict[str, list[ast.Identifier]] = {}
        self.assigned_globals: set[str] = set()

    @property
    def is_commonjs(self) -> bool:
        return isinstance(self.node, ast.Program) and self.node.source_type == "script"

    @property
    def has_commonjs_variables(self) -> bool:
        """Also true for a TypeScript file with `import` or `export` that tsc may emit as CommonJS."""
        types = self.node.types if isinstance(self.node, ast.Program) else None
        return self.is_commonjs or (types is not None and types.may_be_commonjs)

    @property
    def default_export(self) -> Variable:
        return self.variables[DEFAULT_EXPORT]


class ClassScope(Scope):
    """Surrounds a class's heritage and members. Each variable is None if it is not needed.

    own_name: the inner binding of its name. (`ClassAST.id.variable` is the outer one, for a declaration.)
    active_class, home_object: the constructor and the prototype, for `super`.
    instance_initializer, static_initializer: the implied methods in which field values and static blocks run; None
        without such members. Computed keys run in the class's scope itself.
    """

    __slots__ = ("active_class", "home_object", "instance_initializer", "own_name", "static_initializer")

    def __init__(self, node: ast.ClassAST, parent: Scope, in_loop: bool) -> None:
        super().__init__(ScopeKind.CLASS, node, parent, in_loop)
        self.own_name: Variable | None = None
        self.active_class: Variable | None = None
        self.home_object: Variable | None = None
        self.instance_initializer: FunctionScope | None = None
        self.static_initializer: FunctionScope | None = None


def list_declared_names(node: ast.Node) -> list[ast.Identifier]:
    """The identifiers that a declaration or pattern binds, in source order."""
    match node:
        case ast.Identifier():
            return [node]
        case ast.VariableDeclaration():
            return [name for declarator in node.declarations for name in list_declared_names(declarator.id)]
        case ast.FunctionAST() | ast.ClassAST():
            return [node.id] if node.id and node.form == "declaration" else []
        case ast.AssignmentPattern():
            return list_declared_names(node.left)
        case ast.Property():
            return list_declared_names(node.value)
        case ast.RestElement() | ast.ArrayPattern() | ast.ObjectPattern():
            return [name for child in ast.children(node) for name in list_declared_names(child)]
    return []


def is_exports_object(node: ast.Node) -> bool:
    """Whether an expression is CommonJS's own `exports` or `module.exports`."""
    match node:
        case (
            ast.Identifier(name="exports", variable=variable)
            | ast.MemberExpression(
                object=ast.Identifier(name="module", variable=variable),
                property=ast.Identifier(name="exports"),
                computed=False,
            )
        ):
            return variable is not None and variable.kind is VariableKind.COMMONJS
    return False
