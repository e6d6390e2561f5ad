"""Gives type trees their meaning in the C interface. JSDoc and TypeScript share it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from jsvm.abi import type_syntax as syntax
from jsvm.abi.declarations import TypeFile, TypeFiles
from jsvm.abi.signatures import (
    ELEMENTS,
    Callback,
    Enumeration,
    Handle,
    List,
    Nullable,
    Parameter,
    Record,
    Scalar,
    Signature,
    Type,
    TypedArray,
    strip_nullable,
)
from jsvm.abi.type_syntax import Declaration, Member, Reference, TypeTree
from jsvm.diagnostics import CompileError
from jsvm.syntax.source import Span

_KEYWORDS: dict[str, Type] = {
    **dict.fromkeys(("number", "Number"), Scalar.NUMBER),
    **dict.fromkeys(("boolean", "Boolean"), Scalar.BOOLEAN),
    **dict.fromkeys(("string", "String"), Scalar.STRING),
    **dict.fromkeys(("bigint", "BigInt"), Scalar.BIGINT),
    **dict.fromkeys(("void", "undefined", "never"), Scalar.VOID),
    **dict.fromkeys(("any", "unknown", "object", "Object", "Record"), Scalar.JSON),
    "null": Nullable(Scalar.VOID, "null"),
}
_MEMBER_OPERATORS = ("Readonly", "Partial", "Required", "Pick", "Omit")
_ADVICE = {
    "Date": "pass its getTime() as a number, or its toISOString() as a string",
    "Map": "use Record<string, V>, or an array of records",
    "Set": "use an array",
    "ArrayBuffer": "use Uint8Array",
    "Buffer": "use Uint8Array",
    "Function": "write its signature, such as (x: number) => number",
    "Promise": "only a result can be a promise",
    "RegExp": "pass its source as a string",
}
_DEFAULT_ADVICE = (
    "use number, boolean, string, bigint, an array, a record, an enum, a function, an exported class or any"
)
_MAX_DEPTH = 200
# A few lines of records that repeat one another, or of generics, can otherwise expand exponentially.
_MAX_RECORD_VALUES = 4096
_MAX_NAME_LENGTH = 2000
_MAX_STEPS = 100_000


class Context(NamedTuple):
    """Where a type tree stands.

    subject, path: for messages: "parameter 'order'", and "items[].price" within it.
    name: the C name for a record without one. declaration: the one that the tree is the whole of, if any.
    """

    file: TypeFile
    subject: str
    name: str
    path: str = ""
    type_arguments: Mapping[str, tuple[TypeTree, Context]] = {}
    declaration: Declaration | None = None
    is_result: bool = False

    def enter(self, step: str, suffix: str) -> Context:
        """The context of a field or an element."""
        path = (self.path + step).removeprefix(".")
        return self._replace(path=path, name=f"{self.name}_{suffix}", declaration=None, is_result=False)

    def bind(self, parameters: tuple[Member, ...]) -> Context:
        """Each of a generic function's type parameters stands for its bound."""
        context = self
        for name, bound, _, _ in parameters:
            context = context._replace(type_arguments={**context.type_arguments, name: (bound, context)})
        return context

    def describe(self) -> str:
        return f"'{self.path}' of {self.subject}" if self.path else self.subject


type _Members = dict[str, tuple[Member, Context]]


class TypeResolver:
    """classes: the exported ones, by their JavaScript names; the caller fills it in.

    callback_names: the C name and the description of each function type that has a declaration.
    allows_dynamic: whether a type that C can't express is a dynamic value, and not an error.
    """

    def __init__(self, files: TypeFiles, prefix: str, stem: str, is_for_binding: bool) -> None:
        self.classes: dict[str, Handle] = {}
        self.callback_names: dict[int, tuple[str, str]] = {}
        self._files = files
        self._prefix = prefix
        self._stem = stem
        self._is_for_binding = self.allows_dynamic = is_for_binding
        self._declared: dict[tuple[Span, str, bool], Type | None] = {}  # None while it is being resolved.
        self._records: dict[tuple[Span, str], Record] = {}
        self._enumerations: dict[Span, Enumeration] = {}
        self._wrappers: dict[Type, Record] = {}
        self._value_counts: dict[Type, int] = {}  # For each record, with those of the records that it holds.
        self._depth = 0
        self._step_count = 0  # For the outermost type.

    def resolve(self, tree: TypeTree, context: Context) -> Type:
        if self._depth == _MAX_DEPTH:
            raise _reject(tree.span, context, "it is nested too deeply")
        self._step_count = self._step_count + 1 if self._depth else 0
        if self._step_count > _MAX_STEPS or len(context.name) > _MAX_NAME_LENGTH:
            raise _reject(tree.span, context, "its generic types expand to too many others")
        record_count, declared_count = len(self._records), len(self._declared)
        self._depth += 1
        try:
            return self._resolve(tree, context)
        except CompileError:  # Whatever was cached since may refer to a record that is incomplete.
            self._records = dict(list(self._records.items())[:record_count])
            self._declared = dict(list(self._declared.items())[:declared_count])
            raise
        finally:
            self._depth -= 1

    def resolve_result(self, tree: TypeTree, context: Context) -> Type:
        resolved = self.resolve(tree, context._replace(is_result=True))
        return Scalar.VOID if strip_nullable(resolved) is Scalar.VOID else resolved

    def resolve_parameter(self, member: Member, context: Context) -> Parameter:
        declared = self._resolve_value(member.type, context)
        return Parameter(
            member.name,
            self.make_optional(declared) if member.is_optional else declared,
            member.doc,
            member.is_optional,
        )

    def make_optional(self, declared: Type) -> Type:
        """A parameter that is merely optional keeps its C type, so C can leave it out only if that has a NULL."""
        has_null = declared in (Scalar.STRING, Scalar.JSON) or isinstance(declared, Record | Callback | Handle)
        if isinstance(declared, Nullable) or has_null or self._is_for_binding:
            return Nullable(strip_nullable(declared))
        return declared

    def _resolve_value(self, tree: TypeTree, context: Context) -> Type:
        resolved = self.resolve(tree, context)
        if strip_nullable(resolved) is Scalar.VOID:
            raise _reject(tree.span, context, "only a result can be void")
        return resolved

    def _resolve_stored(self, tree: TypeTree, context: Context) -> Type:
        """The type of a field or an element."""
        resolved = self._resolve_value(tree, context)
        if isinstance(strip_nullable(resolved), Callback | Handle):
            if self.allows_dynamic:
                return Scalar.JSON
            raise _reject(tree.span, context, "a function or an instance of a class must be a parameter of its own")
        return resolved

    def _resolve(self, tree: TypeTree, context: Context) -> Type:
        match tree:
            case Reference():
                return self._resolve_reference(tree, context)
            case syntax.Literal(_, value):
                if isinstance(value, str):
                    return Scalar.STRING
                return Scalar.BOOLEAN if isinstance(value, bool) else Scalar.NUMBER
            case syntax.Union():
                return self._resolve_union(tree, context)
            case syntax.EnumType(span, members) if members:
                return self._get_enumeration(span, members, context)
            case syntax.FunctionType():
                return self._resolve_function(tree, context)
            case syntax.TupleType(_, elements):
                self._check_json_parts(elements, context)
                return Scalar.JSON
            case syntax.Omissible(_, inner):
                return Nullable(strip_nullable(self.resolve(inner, context)))
            case syntax.IndexedAccess(_, owner, syntax.Literal(_, str(key))):
                if found := (self._find_members(owner, context) or {}).get(key):
                    return self._resolve_field(*found, context, 0).type
            case syntax.Intersection(_, parts) if self._find_members(tree, context) is None:
                # A branded type, such as `string & { __brand: "id" }`, is what is left without its object types.
                others = [each for each in parts if self._find_members(each, context) is None]
                types = {self.resolve(each, context._replace(declaration=None)) for each in others}
                return types.pop() if len(types) == 1 else Scalar.JSON
            case syntax.ObjectType() | syntax.Intersection():
                return self._resolve_record(tree, context)
        return self._resolve_unsupported(tree.span, context, _DEFAULT_ADVICE)

    def _resolve_unsupported(self, span: Span, context: Context, advice: str) -> Type:
        if self.allows_dynamic:
            return Scalar.JSON
        raise _reject(span, context, advice)

    # Names

    def _expand(self, tree: Reference, context: Context) -> tuple[TypeTree, Context] | None:
        """What a type parameter or a declared name stands for."""
        if tree.specifier is None and tree.name in context.type_arguments:
            argument, origin = context.type_arguments[tree.name]
            return argument, context._replace(file=origin.file, type_arguments=origin.type_arguments, declaration=None)
        is_reserved = tree.specifier is None and tree.name.islower() and tree.name in _KEYWORDS
        if is_reserved or (found := self._files.find_declaration(context.file, tree)) is None:
            return None
        file, declaration = found
        inner = context._replace(file=file, type_arguments={}, declaration=declaration)
        given = {
            each.name: (argument, context)
            for each, argument in zip(declaration.parameters, tree.arguments, strict=False)
        }
        inner = inner._replace(type_arguments=given).bind(declaration.parameters[len(given) :])
        return declaration.type, inner

    def _resolve_reference(self, tree: Reference, context: Context) -> Type:
        name, arguments = tree.name, tree.arguments
        if name not in context.type_arguments and (handle := self.classes.get(name)):
            return handle
        if expansion := self._expand(tree, context):
            target, inner = expansion
            return (
                self._resolve_declared(tree, target, context, inner)
                if inner.declaration
                else self.resolve(target, inner)
            )
        if name in _KEYWORDS:
            return _KEYWORDS[name]
        if name in ELEMENTS:
            return TypedArray(ELEMENTS[name])
        match name, arguments:
            case "Array" | "ReadonlyArray", (element,):
                return self._make_list(self._resolve_stored(element, context.enter("[]", "element")), tree.span)
            case "Array", ():
                return List(Scalar.JSON)
            case "Promise" | "PromiseLike" | "Awaited", (value,) if context.is_result:
                return self.resolve(value, context._replace(declaration=None))
            case "NonNullable", (value,):
                return strip_nullable(self.resolve(value, context))
            case "Readonly", (value,):
                resolved = self.resolve(value, context)
                return resolved._replace(is_readonly=True) if isinstance(resolved, TypedArray) else resolved
            case _, (_, *_) if name in _MEMBER_OPERATORS:
                return self._resolve_record(tree, context)
        if name in context.file.module.scope.variables:
            return self._resolve_unsupported(tree.span, context, f"if it is a class, export it: export {{ {name} }};")
        if name in _ADVICE:
            return self._resolve_unsupported(tree.span, context, _ADVICE[name])
        raise _reject(tree.span, context, f"'{name}' is not declared; {_DEFAULT_ADVICE}")

    def _resolve_declared(self, use: Reference, target: TypeTree, context: Context, inner: Context) -> Type:
        declaration = inner.declaration
        assert declaration is not None
        arguments = [self.resolve(each, context.enter("", "argument")) for each in use.arguments]
        name = "_".join([self._prefix + declaration.name, *map(_name_type, arguments)])
        key = (declaration.span, name, context.is_result)
        if key not in self._declared:
            self._declared[key] = None
            resolved = self._declared[key] = self.resolve(target, inner._replace(name=name))
            if isinstance(resolved, Callback):
                self.callback_names.setdefault(id(resolved), (name, declaration.doc))
        # An alias that contains itself other than through a record, such as that of all JSON values, has no C type.
        return self._declared[key] or self._records.get((declaration.span, name)) or Scalar.JSON

    # Records

    def _find_members(self, tree: TypeTree, context: Context, depth: int = 0) -> _Members | None:
        """The properties of an object type, each with the context that it was written in; None for any other type."""
        if depth == _MAX_DEPTH:
            raise _reject(tree.span, context, "it extends itself")
        match tree:
            case syntax.ObjectType(_, members, is_dictionary=False):
                return {member.name: (member, context) for member in members}
            case syntax.Intersection(_, parts):
                found = [self._find_members(each, context, depth + 1) for each in parts]
                merged = {name: member for each in found for name, member in (each or {}).items()}
                return None if None in found else merged
            case Reference() if expansion := self._expand(tree, context):
                return self._find_members(*expansion, depth + 1)
            case Reference(_, name, (operand, *keys)) if name in _MEMBER_OPERATORS:
                if (inner := self._find_members(operand, context, depth + 1)) is None:
                    return None
                if name in ("Pick", "Omit"):
                    if not keys or None in (listed := list(self._list_literals(keys[0], context))):
                        raise _reject(tree.span, context, "list its keys as string literals")
                    return {key: member for key, member in inner.items() if (key in listed) == (name == "Pick")}
                return {
                    key: (member if name == "Readonly" else member._replace(is_optional=name == "Partial"), origin)
                    for key, (member, origin) in inner.items()
                }
        return None

    def _resolve_record(self, tree: TypeTree, context: Context) -> Type:
        if not (members := self._find_members(tree, context)):
            if isinstance(tree, Reference):  # Reports an operand that is not declared.
                self.resolve(tree.arguments[0], context._replace(declaration=None))
            return Scalar.JSON
        declaration = context.declaration
        span = declaration.span if declaration else tree.span
        if (span, context.name) not in self._records:
            record = self._records[span, context.name] = Record(
                context.name, declaration.doc if declaration else "", span
            )
            record.fields = [self._resolve_field(*each, context, index) for index, each in enumerate(members.values())]
            count = sum(self._value_counts.get(strip_nullable(field.type), 1) for field in record.fields)
            if count > _MAX_RECORD_VALUES:
                raise _reject(span, context, f"with the records in it, it has over {_MAX_RECORD_VALUES:,} fields")
            self._value_counts[record] = count
        return self._records[span, context.name]

    def _resolve_field(self, member: Member, origin: Context, owner: Context, index: int) -> Parameter:
        context = owner.enter(f".{member.name}", re.sub(r"[^A-Za-z0-9_]", "", member.name) or str(index))
        context = context._replace(file=origin.file, type_arguments=origin.type_arguments)
        declared = self._resolve_stored(member.type, context)
        if member.is_optional and not isinstance(declared, Nullable):
            declared = Nullable(declared)
        return Parameter(member.name, declared, member.doc, member.is_optional)

    def _make_list(self, element: Type, span: Span) -> List:
        inner = strip_nullable(element)
        is_array = isinstance(inner, List | TypedArray)
        if not is_array and (inner is element or inner in (Scalar.STRING, Scalar.JSON)):
            return List(element)
        if isinstance(inner, TypedArray):
            inner = inner._replace(is_readonly=False)
            element = element._replace(type=inner) if isinstance(element, Nullable) else inner
        if element not in self._wrappers:
            wrapper = self._wrappers[element] = Record(f"{self._stem}_{_name_type(element)}", "", span, is_wrapper=True)
            wrapper.fields = [Parameter("data" if is_array else "value", element)]
        return List(self._wrappers[element])

    # Unions

    def _list_literals(self, tree: TypeTree, context: Context, depth: int = 0) -> Iterator[str | None]:
        """The string literals of a union, through aliases; None for each other member but null and undefined."""
        match tree:
            case syntax.Literal(_, str(value)):
                yield value
            case syntax.Union(_, members):
                for member in members:
                    yield from self._list_literals(member, context, depth)
            case Reference(_, "null" | "undefined"):
                pass
            case Reference() if depth < _MAX_DEPTH and (expansion := self._expand(tree, context)):
                yield from self._list_literals(*expansion, depth + 1)
            case _:
                yield None

    def _resolve_union(self, tree: syntax.Union, context: Context) -> Type:
        resolved = [self.resolve(member, context._replace(declaration=None)) for member in tree.members]
        absences = {each.absent if isinstance(each, Nullable) else "undefined" for each in resolved
                    if isinstance(each, Nullable) or each is Scalar.VOID}  # fmt: skip
        present = [(member, inner) for member, each in zip(tree.members, resolved, strict=True)
                   if (inner := strip_nullable(each)) is not Scalar.VOID]  # fmt: skip
        types = {each for _, each in present}
        are_literals = all(isinstance(member, syntax.Literal) for member, _ in present)
        result: Type
        if len(present) <= 1:
            result = types.pop() if types else Scalar.VOID
        elif all(each is not None for each in self._list_literals(tree, context)):
            literals = dict.fromkeys(each for each in self._list_literals(tree, context) if each is not None)
            members = tuple(zip(literals, literals, strict=True))
            result = self._get_enumeration(tree.span, members, context) if context.declaration else Scalar.JSON
        elif len(types) == 1 and (not are_literals or Scalar.BOOLEAN in types):
            result = types.pop()
        else:
            self._check_json_parts(tuple(member for member, _ in present), context)
            result = Scalar.JSON
        return Nullable(result, "undefined" if absences != {"null"} else "null") if absences else result

    def _check_json_parts(self, parts: tuple[TypeTree, ...], context: Context) -> None:
        for part in parts:
            resolved = strip_nullable(self.resolve(part, context._replace(declaration=None)))
            if resolved is Scalar.BIGINT or isinstance(resolved, Callback | Handle | TypedArray):
                self._resolve_unsupported(
                    part.span, context, "a union or a tuple is passed as JSON, which can't hold it"
                )

    def _get_enumeration(self, span: Span, members: tuple[tuple[str, str | float], ...], context: Context) -> Type:
        doc = context.declaration.doc if context.declaration else ""
        return self._enumerations.setdefault(span, Enumeration(context.name, members, doc, span))

    # Functions

    def _resolve_function(self, tree: syntax.FunctionType, context: Context) -> Type:
        def enter(name: str, subject: str) -> Context:
            return context.enter("", name)._replace(path="", subject=f"{subject} of {context.describe()}")

        parameters = []
        for position, member in enumerate(tree.parameters, 1):
            name = member.name or f"arg{position}"
            parameters.append(self.resolve_parameter(member._replace(name=name), enter(name, f"parameter '{name}'")))
        result = self.resolve_result(tree.result, enter("result", "the result"))
        return Callback(Signature(tuple(parameters), result, tree.result_doc))


def _reject(span: Span, context: Context, advice: str) -> CompileError:
    return CompileError.at(span, f"unsupported type '{' '.join(span.text.split())}' for {context.describe()}", advice)


def _name_type(declared: Type) -> str:
    """A part of a C name."""
    match declared:
        case Scalar():
            return declared.name.title()
        case TypedArray(element):
            return element.constructor
        case List(Record(is_wrapper=True) as wrapper):
            return f"{_name_type(wrapper.fields[0].type)}List"
        case List(element):
            return f"{_name_type(element)}List"
        case Nullable(inner, absent):
            return f"{_name_type(inner)}Or{absent.title()}"
        case Callback():
            return "Function"
    return declared.name
