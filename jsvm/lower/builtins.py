"""The runtime's top-level declarations as static objects, as docs/runtime.md describes them.

Everything is lazy: a file is loaded when a name in it is reached, and a member is evaluated when it is asked for.
"""

from collections.abc import Callable
from functools import partial

from jsvm.diagnostics import CompileError
from jsvm.ir import model
from jsvm.ir.entities import FunctionInfo, Key, Member, StaticObject, Symbol
from jsvm.ir.graph import UNDEFINED, Constant
from jsvm.lower import constants
from jsvm.lower.expressions import intrinsics, literals, references
from jsvm.lower.frame import ProgramContext
from jsvm.lower.functions import closures, definitions
from jsvm.lower.synthetic import SyntheticFunctionInfo
from jsvm.lower.variables.bindings import Resolved
from jsvm.syntax import ast
from jsvm.syntax.modules.records import INTRINSICS, Module, Namespace, VirtualBinding
from jsvm.syntax.modules.runtime_files import get_builtin_names
from jsvm.syntax.scopes.variables import Variable, VariableKind

_WELL_KNOWN_SYMBOLS = (
    *("asyncDispose", "asyncIterator", "dispose", "hasInstance", "isConcatSpreadable", "iterator", "match", "matchAll"),
    *("replace", "search", "species", "split", "toPrimitive", "toStringTag", "unscopables"),
)
# A built-in's data property under one of these keys has these flags.
_READ_ONLY_KEYS = {
    "Symbol.hasInstance": 0,
    **dict.fromkeys(("Symbol.toPrimitive", "Symbol.toStringTag", "Symbol.unscopables"), model.CONFIGURABLE),
}
_PROTOTYPE_FLAGS = {"": model.METHOD_FLAGS, "permanent": model.WRITABLE, "readonly": model.CONFIGURABLE, "constant": 0}
_UNARY = {"-": ("*", constants.number(-1)), "+": ("*", constants.ONE), "~": ("^", constants.number(-1))}

type _Table = dict[Key, Callable[[], Member]]


class LazyObject(StaticObject):
    def __init__(
        self,
        name: str,
        kind: int,
        prototype: Callable[[], StaticObject | None],
        table: Callable[[], _Table] = dict,
        info: FunctionInfo | None = None,
    ) -> None:
        self.name = name
        self.kind = kind
        self.function_info = info
        self._prototype = prototype
        self._make_table = table
        self._table: _Table | None = None
        self._members: dict[Key, Member] = {}

    def prototype(self) -> StaticObject | None:
        return self._prototype()

    def list_member_keys(self) -> list[Key]:
        return list(self._get_table())

    def member(self, key: Key) -> Member | None:
        if key not in self._members and key in self._get_table():
            self._members[key] = self._get_table()[key]()
        return self._members.get(key)

    def _get_table(self) -> _Table:
        if self._table is None:
            self._table = {}
            if (info := self.function_info) is not None:
                self._table["length"] = lambda: Member(model.CONFIGURABLE, constants.number(info.length))
                self._table["name"] = lambda: Member(model.CONFIGURABLE, constants.string(info.name))
            self._table.update(self._make_table())
        return self._table


class Builtins:
    def __init__(self, program: ProgramContext) -> None:
        self._program = program
        self.well_known_symbols = {name: Symbol(f"Symbol.{name}") for name in _WELL_KNOWN_SYMBOLS}
        self.global_object = LazyObject("globalThis", model.PLAIN, self._get_object_prototype, self._make_global_table)
        self.global_object.is_builtin = False
        self.original_globals = LazyObject("original globals", model.PLAIN, lambda: None, self._make_global_table)
        self._globals: dict[str, Constant | None] = {
            **constants.GLOBAL_CONSTANTS,
            "globalThis": constants.static(self.global_object),
        }
        self._paths: dict[str, StaticObject] = {}
        self._values: dict[ast.Node, Constant] = {}

    # Globals

    def get_global(self, name: str) -> Constant | None:
        if name not in self._globals:
            binding = self._program.graph.resolve_global(name)
            self._globals[name] = self.evaluate_declaration(binding) if isinstance(binding, Variable) else None
        return self._globals[name]

    def _make_global_table(self) -> _Table:
        def member(name: str) -> Member:
            return Member(0 if name in constants.GLOBAL_CONSTANTS else model.METHOD_FLAGS, self.get_global(name))

        return {name: partial(member, name) for name in sorted(get_builtin_names())}

    def get_object(self, path: str) -> StaticObject:
        if path not in self._paths:
            holder, _, name = path.rpartition(".")
            member = self.get_object(holder).member(name) if holder else Member(0, self.get_global(name))
            if member is None or member.value is None:
                raise KeyError(f"the runtime has no {path}")
            self._paths[path] = member.value.get_value(StaticObject)
        return self._paths[path]

    def _get_object_prototype(self) -> StaticObject:
        return self.get_object("Object.prototype")

    def _get_function_prototype(self) -> StaticObject:
        return self.get_object("Function.prototype")

    def make_function(self, info: FunctionInfo, name: str = "") -> StaticObject:
        return LazyObject(name or info.name, model.FUNCTION, self._get_function_prototype, info=info)

    # Constant expressions

    def evaluate_declaration(self, variable: Variable) -> Constant:
        """The first value of a variable at the top level of the runtime."""
        node = variable.definition
        if isinstance(node, ast.VariableDeclarator):
            node = node.init
        if node is None:
            return UNDEFINED
        value = self._evaluate(node, variable.module, variable.name)
        if variable.kind is VariableKind.HOME_OBJECT and isinstance(node, ast.ClassAST):
            prototype = value.get_value(StaticObject).member("prototype")
            assert prototype is not None and prototype.value is not None
            return prototype.value
        return value

    def _evaluate(self, node: ast.Node, module: Module, name: str = "", owner: str = "") -> Constant:
        if node not in self._values:
            value = self._compute(node, module, name, f"{owner}.{name}" if owner else name)
            if value is None:
                raise CompileError.at(module.span(node), "the runtime's top level may only hold constants")
            self._values[node] = value
        return self._values[node]

    def _compute(self, node: ast.Node, module: Module, name: str, path: str) -> Constant | None:
        match node:
            case ast.Literal(regex=None, bigint=None):
                return constants.literal(node.value)
            case ast.Identifier(variable=None):
                return self.get_global(node.name)
            case ast.Identifier():
                return self._evaluate_binding(self._program.bindings.resolve(node.variable))
            case ast.FunctionAST():
                info = self._program.get_function_info(node, module, node.id.name if node.id else name, is_builtin=True)
                return constants.static(self.make_function(info, path))
            case ast.ClassAST():
                return constants.static(self._make_class(node, module, node.id.name if node.id else name))
            case ast.ObjectExpression():
                return constants.static(self._make_object(node, module, path))
            case ast.ArrayExpression():
                return constants.static(self._make_array(node, module, path))
            case ast.UnaryExpression() if node.operator in _UNARY:
                operator, operand = _UNARY[node.operator]
                return constants.fold(operator, self._evaluate(node.argument, module), operand)
            case ast.BinaryExpression():
                left, right = self._evaluate(node.left, module), self._evaluate(node.right, module)
                return constants.fold(node.operator, left, right)
            case ast.MemberExpression():
                return self._evaluate_member(node, module)
            case ast.CallExpression(callee=ast.Identifier(variable=Variable() as callee), arguments=[argument]):
                return self._evaluate_intrinsic(
                    self._program.bindings.resolve(callee), self._evaluate(argument, module).get_value(str)
                )
        return None

    def _evaluate_binding(self, binding: Resolved | None) -> Constant | None:
        return (
            self.evaluate_declaration(binding)
            if isinstance(binding, Variable)
            else self._program.bindings.get_constant(binding)
        )

    def _evaluate_member(self, node: ast.MemberExpression, module: Module) -> Constant | None:
        holder, name = node.object, references.get_constant_name(node) or ""
        if isinstance(holder, ast.Identifier):
            if holder.name == "Symbol" and name in self.well_known_symbols:
                return constants.symbol(self.well_known_symbols[name])
            if holder.variable and isinstance(binding := self._program.bindings.resolve(holder.variable), Namespace):
                return self._evaluate_binding(self._program.graph.resolve_export(binding.module, name))
        key = _to_key(self._evaluate_key(node.property, node.computed, module))
        current = self._evaluate(holder, module).value
        while isinstance(current, StaticObject):
            if member := current.member(key):
                return member.value
            current = current.prototype()
        return None

    def _evaluate_intrinsic(self, binding: Resolved, text: str) -> Constant | None:
        if not isinstance(binding, VirtualBinding) or binding.module != INTRINSICS:
            return None
        if binding.name == "privateName":
            return constants.symbol(Symbol("#" + text, is_private=True))
        if binding.name == "wellKnownSymbol":
            return constants.symbol(self.well_known_symbols[text])
        return (
            constants.static_error(intrinsics.STATIC_ERRORS[binding.name], text)
            if binding.name in intrinsics.STATIC_ERRORS
            else None
        )

    def _evaluate_key(self, node: ast.Expression, is_computed: bool, module: Module) -> Constant:
        if isinstance(node, ast.Identifier) and not is_computed:
            return constants.string(node.name)
        if isinstance(node, ast.PrivateIdentifier):
            location = self._program.storage.get_location(node.variable)
            assert isinstance(location, Constant)
            return location
        return self._evaluate(node, module)

    # Objects

    def _make_array(self, node: ast.ArrayExpression, module: Module, name: str) -> StaticObject:
        def element(index: int, source: ast.Node) -> Member:
            return Member(model.DATA_FLAGS, self._evaluate(source, module, str(index), name))

        def table() -> _Table:
            return {str(index): partial(element, index, item) for index, item in enumerate(node.elements) if item}

        return LazyObject(name, model.ARRAY, lambda: self.get_object("Array.prototype"), table)

    def _make_object(self, node: ast.ObjectExpression, module: Module, name: str) -> StaticObject:
        members: list[_Declared] = []
        prototype: Callable[[], StaticObject | None] = self._get_object_prototype
        for member in node.properties:
            assert isinstance(member, ast.Property)
            if not member.computed and literals.sets_prototype(member, self._evaluate_key(member.key, False, module)):
                prototype = partial(self._evaluate_prototype, member.value, module)
            else:
                members.append(member)
        return LazyObject(name, model.PLAIN, prototype, partial(self._make_member_table, members, module, name))

    def _evaluate_prototype(self, node: ast.Node, module: Module) -> StaticObject | None:
        value = self._evaluate(node, module).value
        return value if isinstance(value, StaticObject) else None

    def _make_class(self, node: ast.ClassAST, module: Module, name: str) -> StaticObject:
        def members(on_prototype: bool) -> list[_Declared]:
            declared = (member for member in node.body.body if not isinstance(member, ast.StaticBlock))
            return [member for member in declared if _is_member_of(member, is_prototype=on_prototype)]

        def base() -> StaticObject | None:
            return self._evaluate_prototype(node.super_class, module) if node.super_class else None

        def inherited() -> StaticObject | None:
            if node.super_class is None:
                return None if name == "Object" else self._get_object_prototype()
            member = (parent := base()) and parent.member("prototype")
            return member.value.get_value(StaticObject) if member and member.value else None

        def make_prototype_table() -> _Table:
            own = self._make_member_table(members(on_prototype=True), module, prototype.name)
            return {"constructor": lambda: Member(model.METHOD_FLAGS, constants.static(constructor)), **own}

        def make_constructor_table() -> _Table:
            own = self._make_member_table(members(on_prototype=False), module, name)
            if "noPrototype" in info.tags:
                return own
            return {"prototype": lambda: Member(0, constants.static(prototype)), **own}

        prototype = LazyObject(f"{name}.prototype", model.PLAIN, inherited, make_prototype_table)
        if name == "Function":
            prototype.kind = model.FUNCTION
            prototype.function_info = SyntheticFunctionInfo(self._program, module, "", lambda frame: UNDEFINED)
        info = self._program.get_function_info(node, module, name)
        constructor = LazyObject(
            name, model.FUNCTION, lambda: base() or self._get_function_prototype(), make_constructor_table, info
        )
        return constructor

    def _make_member_table(self, members: list[_Declared], module: Module, owner: str) -> _Table:
        groups: dict[Key, list[_Declared]] = {}
        for member in members:
            groups.setdefault(_to_key(self._evaluate_key(member.key, member.computed, module)), []).append(member)
        return {key: partial(self._make_member, key, group, module, owner) for key, group in groups.items()}

    def _make_member(self, key: Key, group: list[_Declared], module: Module, owner: str) -> Member:
        name = key if isinstance(key, str) else closures.get_name_for_key(constants.symbol(key)) or ""
        values: dict[str, Constant] = {}
        for member in group:
            prefix = closures.get_accessor_prefix(getattr(member, "kind", ""))
            values[prefix] = self._evaluate(member.value, module, prefix + name, owner) if member.value else UNDEFINED
        if "" not in values:
            getter, setter = (
                values[prefix].get_value(StaticObject) if prefix in values else None for prefix in ("get ", "set ")
            )
            return Member(model.IS_ACCESSOR | model.CONFIGURABLE, None, getter, setter)
        value, last = values[""], group[-1]
        if isinstance(key, Symbol) and key.description in _READ_ONLY_KEYS:
            return Member(_READ_ONLY_KEYS[key.description], value)
        tags = definitions.parse_tags(last.doc) if isinstance(last, ast.PropertyDefinition) else {}
        if "prototype" in tags:
            return Member(_PROTOTYPE_FLAGS[tags["prototype"]], value)
        if "writable" in tags or isinstance(value.value, bool):  # Only `Symbol.unscopables` has boolean members.
            return Member(model.DATA_FLAGS, value)
        return Member(model.METHOD_FLAGS if value.kinds & model.OBJECT else 0, value)


type _Declared = ast.Property | ast.MethodDefinition | ast.PropertyDefinition


def _is_member_of(member: ast.MethodDefinition | ast.PropertyDefinition, is_prototype: bool) -> bool:
    """Whether `member` belongs to its class's prototype, or without `is_prototype` to the constructor."""
    if isinstance(member, ast.PropertyDefinition):
        tags = definitions.parse_tags(member.doc)
        return member.static and (("prototype" in tags) == is_prototype or "static" in tags)
    if member.static:
        return not is_prototype
    return is_prototype and member.kind != "constructor" and not isinstance(member.key, ast.PrivateIdentifier)


def _to_key(key: Constant) -> Key:
    return key.value if isinstance(key.value, Symbol) else closures.get_name_for_key(key) or ""
