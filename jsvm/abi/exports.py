"""Decides a program's `Api`: what it exports and imports, under which names and with which signatures."""

import os
from collections.abc import Container, Iterator
from contextlib import suppress

from jsvm.abi import names
from jsvm.abi.annotations import Annotations, check_call_to_host, make_annotation_error
from jsvm.abi.c_types import list_enumerators, list_freeable_records
from jsvm.abi.definitions import Definition, Definitions
from jsvm.abi.jsdoc import Doc, merge_docs
from jsvm.abi.signatures import (
    DYNAMIC_CALLBACK,
    DYNAMIC_OPERATE,
    DYNAMIC_RELEASE,
    Action,
    Api,
    Enumeration,
    Export,
    Handle,
    HostFunction,
    Parameter,
    Record,
    Scalar,
    Signature,
    Type,
    list_types,
)
from jsvm.abi.usage import walk_own_nodes
from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import HOST, Module
from jsvm.syntax.source import Span

_MAX_ANCESTORS = 32


def read_api(
    graph: ModuleGraph,
    prefix: str,
    has_exports: bool,
    is_for_binding: bool = False,
    dynamic_symbols: Container[str] = (),
    has_instances: bool = False,
) -> tuple[Api, list[Diagnostic]]:
    """The interface, and notes for the user. Without `has_exports`, it has only the host's functions."""
    file_name = os.path.basename(graph.entry.name)
    reader = _Reader(graph, names.Symbols(prefix, file_name, is_for_binding, has_instances), dynamic_symbols)
    is_implicit = has_exports and reader.read_exports()
    host_functions = reader.read_host_functions()
    if has_exports:
        reader.claim_names(host_functions)
    if reader.errors:
        raise CompileError(reader.errors)
    api = Api(
        file_name, reader.symbols.stem, reader.exports, host_functions, is_implicit, is_for_binding, has_instances
    )
    if is_for_binding and Scalar.JSON in api.list_types():
        _add_dynamic_functions(api, graph)
    return api, reader.notes


def _add_dynamic_functions(api: Api, graph: ModuleGraph) -> None:
    def make_signature(result: Type, *types: Type) -> Signature:
        return Signature(tuple(Parameter(f"arg{index}", each) for index, each in enumerate(types)), result)

    module, span = graph.get_runtime_module("dynamic.js"), Span(graph.entry.source, 0, 0)
    for symbol, signature in {
        DYNAMIC_OPERATE: make_signature(Scalar.JSON, Scalar.NUMBER, Scalar.NUMBER, Scalar.NUMBER, Scalar.JSON),
        DYNAMIC_RELEASE: make_signature(Scalar.VOID, Scalar.NUMBER),
    }.items():
        binding = graph.resolve_export(module, symbol.removeprefix("jsvm_"))
        api.exports.append(Export(symbol, Action.CALL, signature, "", span, binding))
    signature = make_signature(Scalar.JSON, Scalar.NUMBER, Scalar.JSON)
    api.host_functions.append(HostFunction(DYNAMIC_CALLBACK, signature, "", span))


def _is_host(statement: ast.ImportDeclaration | ast.ExportNamedDeclaration | ast.ExportAllDeclaration) -> bool:
    return statement.source is not None and statement.source.value == HOST


def note_omission(name: str, span: Span | None, reason: Diagnostic) -> Diagnostic:
    """The note on a top-level function that is not exported after all."""
    because = reason.message.partition("to be exported: ")[2] or reason.message
    return Diagnostic("note", f"'{name}' is not exported: {because}", span)


class _Reader:
    def __init__(self, graph: ModuleGraph, symbols: names.Symbols, dynamic_symbols: Container[str]) -> None:
        self.graph = graph
        self.symbols = symbols
        self.annotations = Annotations(graph, symbols, dynamic_symbols)
        self.dynamic_symbols = dynamic_symbols
        self.definitions = Definitions(graph)
        self.exports: list[Export] = []
        self.errors: list[Diagnostic] = []
        self.notes: list[Diagnostic] = []

    def read_exports(self) -> bool:
        """Returns whether they are implicit."""
        explicit = self.definitions.list_exported()
        # Dynamic values make code generic, so they are not for a helper function that nobody asked to export.
        self.annotations.resolver.allows_dynamic &= bool(explicit)
        classes = {each.name: self._declare_class(each) for each in explicit if isinstance(each.value, ast.ClassAST)}
        for definition in explicit or self.definitions.list_top_level_functions():
            try:
                if definition.name in classes:
                    self._read_class(definition, classes[definition.name])
                else:
                    self._read_function_or_variable(definition)
            except CompileError as error:
                if explicit:
                    self.errors += error.diagnostics
                else:
                    self.notes.append(note_omission(definition.name, self._get_span(definition), error.diagnostics[0]))
        for handle, signature in self.annotations.closures.values():
            self._add_member(handle, "call", Action.CALL, signature, Doc("Calls the function."), handle.span)
            self._add_release(handle)
        return not explicit

    def claim_names(self, host_functions: list[HostFunction]) -> None:
        functions: list[Export | HostFunction] = [*self.exports]
        functions += (each for each in host_functions if not names.is_in_c_library(each.symbol))
        mentioned = list_types(function.signature for function in functions)
        types = [(each.name, each.span) for each in mentioned if isinstance(each, Record | Handle | Enumeration)]
        types += [(f"{each.name}_free", each.span) for each in list_freeable_records(self.exports)]
        types += [
            (name, each.span)
            for each in mentioned
            if isinstance(each, Enumeration)
            for name, _ in list_enumerators(each)
        ]
        if self.symbols.is_for_binding:  # Only classes have names there.
            types = [(each.name, each.span) for each in mentioned if isinstance(each, Handle)]
        for name, span in (*types, *((function.symbol, function.span) for function in functions)):
            try:
                self.symbols.claim(name, span)
            except CompileError as error:
                self.errors += error.diagnostics

    def _get_span(self, definition: Definition) -> Span:
        if not definition.locations:
            return Span(self.graph.entry.source, 0, 0)
        module, nodes = definition.locations[0]
        return module.span(nodes[0])

    def _find_doc(self, definition: Definition) -> tuple[Module, Doc]:
        """The nearest comment that gives types, or else the nearest."""
        docs = [(module, self.annotations.find_doc(module, *nodes)) for module, nodes in definition.locations]
        if docs and isinstance(definition.value, ast.FunctionAST):
            module, doc = docs.pop()
            docs.append((module, merge_docs([doc, self.annotations.find_doc(module, definition.value)])))
        ranked = sorted(docs, key=lambda each: (not any(tag.type for tag in each[1].tags), not each[1].text))
        return ranked[0] if ranked else (self.graph.entry, Doc())

    def _read_function_or_variable(self, definition: Definition) -> None:
        name, span, (module, doc) = definition.name, self._get_span(definition), self._find_doc(definition)
        symbol = self.symbols.prefix + name
        function = definition.value if isinstance(definition.value, ast.FunctionAST) else None
        if (
            function
            and module is not definition.locations[-1].module
            and self.annotations.declares_function(module, doc)
        ):
            function = None  # The comment is on an alias, and speaks for itself.
        if function or self.annotations.declares_function(module, doc):
            module = definition.locations[-1].module if function else module
            action, signature = Action.CALL, self.annotations.read_signature(module, name, symbol, doc, function)
        else:
            declared = self._read_variable_type(module, name, symbol, doc, definition.value, span)
            action, signature = Action.READ, Signature((), declared)
        signature = self.annotations.adapt_for_export(symbol, signature, span)
        self.exports.append(Export(symbol, action, signature, _get_description(doc), span, definition.binding))

    def _read_variable_type(
        self, module: Module, name: str, symbol: str, doc: Doc, value: ast.Node | None, span: Span
    ) -> Type:
        if tag := doc.find_typed("type") or doc.find_typed("returns"):
            return self.annotations.read_type(module, tag, f"{symbol}_value", f"'{name}'")
        if expected := self.annotations.usage.infer_value(value):
            if self.annotations.resolver.allows_dynamic:
                return Scalar.JSON
            raise make_annotation_error(name, "its value", span, [f"@type {{{expected}}}"])
        return Scalar.JSON if symbol in self.dynamic_symbols else Scalar.UNDECLARED

    # Classes

    def _declare_class(self, definition: Definition) -> Handle:
        assert isinstance(definition.value, ast.ClassAST)
        name, doc = self.symbols.prefix + definition.name, self._find_doc(definition)[1]
        handle = Handle(name, doc.text, self._get_span(definition), definition.binding)
        self.annotations.resolver.classes[definition.name] = handle
        if definition.value.id:
            self.annotations.resolver.classes.setdefault(definition.value.id.name, handle)
        return handle

    def _list_ancestors(self, definition: Definition) -> Iterator[tuple[Module, ast.ClassAST]]:
        """A class, then those of its ancestors that are written as classes."""
        for _ in range(_MAX_ANCESTORS):
            if not isinstance(node := definition.value, ast.ClassAST):
                return
            yield definition.locations[-1].module, node
            if not isinstance(node.super_class, ast.Identifier) or node.super_class.variable is None:
                return
            definition = self.definitions.follow(node.super_class.name, node.super_class.variable)

    def _read_class(self, definition: Definition, handle: Handle) -> None:
        members = [(module, member) for module, node in self._list_ancestors(definition) for member in node.body.body]
        methods = [(module, member) for module, member in members if isinstance(member, ast.MethodDefinition)]
        constructors = [(module, method) for module, method in methods if method.kind == "constructor"]
        doc, signature = Doc(), Signature((), handle)
        for module, method in constructors[:1]:
            doc = self.annotations.find_doc(module, method)
            signature = self.annotations.read_signature(module, definition.name, handle.name, doc, method.value, handle)
        symbol = f"{handle.name}_new"
        signature = self.annotations.adapt_for_export(symbol, signature, handle.span)
        self.exports.append(Export(symbol, Action.CONSTRUCT, signature, doc.text, handle.span, definition.binding))

        seen: set[tuple[str, bool]] = set()
        for module, member in members:
            if isinstance(member, ast.StaticBlock) or getattr(member, "kind", "") in ("constructor", "set"):
                continue
            name, doc = (
                ast.get_key_name(member.key, member.computed),
                self.annotations.find_doc(module, member, member.value),
            )
            if name is not None and (name, member.static) not in seen:
                seen.add((name, member.static))
                if _is_public(name, doc):
                    self._read_member(module, handle, name, doc, member)
        for module, method in constructors:
            self._read_assigned_fields(module, handle, method, seen)
        self._add_release(handle)

    def _read_member(
        self, module: Module, handle: Handle, name: str, doc: Doc, member: ast.MethodDefinition | ast.PropertyDefinition
    ) -> None:
        span = module.span(member.key)
        is_getter = isinstance(member, ast.MethodDefinition) and member.kind == "get"
        if isinstance(member.value, ast.FunctionAST) and not is_getter:
            try:
                signature = self.annotations.read_signature(module, name, f"{handle.name}_{name}", doc, member.value)
                self._add_member(handle, name, Action.CALL, signature, doc, span, name, member.static)
            except CompileError as error:
                error.diagnostics[0].notes.append(Diagnostic("note", "a method tagged @private is not exported"))
                self.errors += error.diagnostics
        elif not (isinstance(member.value, ast.FunctionAST) and self._lacks_type(module, doc, member.value)):
            self._add_field(module, handle, name, doc, None if is_getter else member.value, span, member.static)

    def _lacks_type(self, module: Module, doc: Doc, getter: ast.FunctionAST) -> bool:
        return (
            not doc.find_typed("type")
            and not doc.find_typed("returns")
            and (
                bool(self.annotations.usage.infer_result(getter)) or self.annotations.lacks_result_type(module, getter)
            )
        )

    def _read_assigned_fields(
        self, module: Module, handle: Handle, constructor: ast.MethodDefinition, seen: set[tuple[str, bool]]
    ) -> None:
        """Those that a constructor makes with `this.name = value`. A field set from a parameter has its type."""
        parameters = {
            tag.name: tag for tag in self.annotations.find_doc(module, constructor).list_tags("param") if tag.type
        }
        for node in walk_own_nodes(constructor.value):
            match node:
                case ast.AssignmentExpression(left=ast.MemberExpression(object=ast.ThisExpression()) as target):
                    name, doc = (
                        ast.get_key_name(target.property, target.computed),
                        self.annotations.find_doc(module, node),
                    )
                    if name is None or (name, False) in seen:
                        continue
                    seen.add((name, False))
                    tag = parameters.get(node.right.name) if isinstance(node.right, ast.Identifier) else None
                    if tag and not doc.find_typed("type"):
                        if self.annotations.declares_function(module, Doc(tags=(tag._replace(kind="type"),))):
                            continue
                        doc = Doc(doc.text or tag.text, (*doc.tags, tag._replace(kind="type")))
                    if _is_public(name, doc):
                        self._add_field(module, handle, name, doc, node.right, module.span(target.property))

    def _add_field(
        self,
        module: Module,
        handle: Handle,
        name: str,
        doc: Doc,
        value: ast.Node | None,
        span: Span,
        is_static: bool = False,
    ) -> None:
        """A field whose type is unsupported gets no getter."""
        resolver = self.annotations.resolver
        allowed_dynamic, resolver.allows_dynamic = resolver.allows_dynamic, False
        with suppress(CompileError):
            declared = self._read_variable_type(module, name, f"{handle.name}_{name}", doc, value, span)
            self._add_member(handle, f"get_{name}", Action.READ, Signature((), declared), doc, span, name, is_static)
        resolver.allows_dynamic = allowed_dynamic

    def _add_member(
        self,
        handle: Handle,
        suffix: str,
        action: Action,
        signature: Signature,
        doc: Doc,
        span: Span,
        member: str | None = None,
        is_static: bool = False,
    ) -> None:
        symbol = f"{handle.name}_{suffix}"
        signature = self.annotations.adapt_for_export(symbol, signature, span)
        if not is_static:
            signature = signature._replace(parameters=(Parameter("self", handle), *signature.parameters))
        binding = handle.constructor if is_static else None
        self.exports.append(Export(symbol, action, signature, _get_description(doc), span, binding, member, handle))

    def _add_release(self, handle: Handle) -> None:
        doc = Doc("Releases a handle. NULL is allowed.")
        self._add_member(handle, "release", Action.RELEASE, Signature((), Scalar.VOID), doc, handle.span)

    # The host's functions

    def read_host_functions(self) -> list[HostFunction]:
        functions: dict[str, HostFunction] = {}
        for module in self.graph.modules:
            for statement in module.program.body:
                if isinstance(statement, ast.ImportDeclaration) and _is_host(statement):
                    for specifier in statement.specifiers:
                        try:
                            function = self._read_host_function(module, statement, specifier)
                            _check_agreement(functions.setdefault(function.symbol, function), function)
                        except CompileError as error:
                            self.errors += error.diagnostics
                elif isinstance(statement, ast.ExportNamedDeclaration | ast.ExportAllDeclaration) and _is_host(
                    statement
                ):
                    message = "the host's functions can't be re-exported directly"
                    advice = f'write import {{ name }} from "{HOST}"; export {{ name }}'
                    self.errors += CompileError.at(module.span(statement), message, advice).diagnostics
        return list(functions.values())

    def _read_host_function(
        self, module: Module, statement: ast.ImportDeclaration, specifier: ast.Node
    ) -> HostFunction:
        span = module.span(specifier)
        if not isinstance(specifier, ast.ImportSpecifier):
            advice = f'write import {{ name }} from "{HOST}"'
            raise CompileError.at(span, "the host's functions can only be imported by name", advice)
        variable = specifier.local.variable
        symbol = module.imports[variable].name or ""
        if not names.is_valid(symbol):
            raise CompileError.at(span, f"'{symbol}' is not a valid name in C or C++")
        declaring_module, doc = self.annotations.find_host_doc(module, symbol, specifier, statement)
        if doc.find_typed("type") or self.annotations.declares_function(declaring_module, doc):
            signature = self.annotations.read_signature(declaring_module, symbol, symbol, doc, None)
            check_call_to_host(f"the host's function '{symbol}'", signature, span)
            return HostFunction(symbol, signature, _get_description(doc), span)

        calls = [
            node.arguments
            for node in ast.walk(module.program)
            if isinstance(node, ast.CallExpression) and getattr(node.callee, "variable", None) is variable
        ]
        counts = {len(arguments) for arguments in calls}
        is_spread = any(isinstance(each, ast.SpreadElement) for arguments in calls for each in arguments)
        needs_more = any(self.annotations.usage.infer_value(each) for arguments in calls for each in arguments)
        is_called_elsewhere = variable.exported or (variable.reads and not calls)
        if len(counts) > 1 or is_spread or needs_more or is_called_elsewhere:
            message = f"the calls of '{symbol}' don't show it to take a fixed number of doubles"
            raise CompileError.at(span, message, "declare it above the import: /** @type {(x: number) => number} */")
        parameters = (Parameter(f"arg{n + 1}", Scalar.UNDECLARED) for n in range(max(counts, default=0)))
        return HostFunction(symbol, Signature(tuple(parameters), Scalar.UNDECLARED), doc.text, span)


def _check_agreement(first: HostFunction, second: HostFunction) -> None:
    def get_types(function: HostFunction) -> list[Type]:
        declared = [*(each.type for each in function.signature.parameters), function.signature.result]
        return [Scalar.NUMBER if each is Scalar.UNDECLARED else each for each in declared]

    if get_types(first) != get_types(second):
        note = Diagnostic("note", "the other import is here", first.span)
        raise CompileError.at(second.span, f"'{first.symbol}' is imported with two signatures", notes=[note])


def _is_public(name: str, doc: Doc) -> bool:
    return not name.startswith("_") and not any(tag.kind in ("private", "protected", "internal") for tag in doc.tags)


def _get_description(doc: Doc) -> str:
    return doc.text or next((tag.text for tag in doc.list_tags("type")), "")
