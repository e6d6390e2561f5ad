"""Turns annotations into signatures. Whatever is not annotated is a double, unless the code plainly needs more."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from jsvm.abi import usage
from jsvm.abi.declarations import TypeFiles, parse_template_tags
from jsvm.abi.jsdoc import Doc, Tag, merge_docs, parse_member
from jsvm.abi.names import Symbols
from jsvm.abi.signatures import (
    Callback,
    Handle,
    Nullable,
    Parameter,
    Record,
    Scalar,
    Signature,
    Type,
    list_types,
    strip_nullable,
)
from jsvm.abi.type_resolver import Context, TypeResolver
from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.modules.graph import ModuleGraph
from jsvm.syntax.modules.records import Module
from jsvm.syntax.source import Span, is_typescript
lazy from jsvm.abi.typescript import TypeScriptTags


class Closure(NamedTuple):
    """A function that is returned to the host."""

    handle: Handle
    signature: Signature


class Annotations:
    """The types of one program. A `symbol` is the C name that the names of anonymous records start with.

    closures: those of the signatures read so far, by the names of their handles.
    """

    def __init__(self, graph: ModuleGraph, symbols: Symbols, dynamic_symbols: Container[str]) -> None:
        self._dynamic_symbols = dynamic_symbols
        self.closures: dict[str, Closure] = {}
        self.usage = usage.Usage()
        self._files = TypeFiles(graph)
        self._typescript_tags: dict[Module, TypeScriptTags] = {}
        self.resolver = TypeResolver(self._files, symbols.prefix, symbols.stem, symbols.is_for_binding)

    def find_doc(self, module: Module, *nodes: ast.Node | None) -> Doc:
        """The comments before these nodes, merged. A function may be in the parentheses of a cast."""
        comments = self._files.get_file(module).comments
        doc = merge_docs(
            comments.find_before(node.start, "(" if isinstance(node, ast.FunctionAST) else "") for node in nodes if node
        )
        return self._get_typescript_tags(module).annotate(doc, filter(None, nodes)) if module.is_typescript else doc

    def find_host_doc(self, module: Module, name: str, *nodes: ast.Node) -> tuple[Module, Doc]:
        """What declares the host's function `name`, which `nodes` import, and the file that it is in."""
        if declaration := self._files.find_host_declaration(module, name):
            return declaration[0], self.find_doc(*declaration)
        return module, merge_docs(self._files.get_file(module).comments.find_before(node.start) for node in nodes)

    def _get_typescript_tags(self, module: Module) -> TypeScriptTags:
        if module not in self._typescript_tags:
            self._typescript_tags[module] = TypeScriptTags(module)
        return self._typescript_tags[module]

    def lacks_result_type(self, module: Module, function: ast.FunctionAST) -> bool:
        """Whether a TypeScript function needs a return type, since inferring a double may be wrong."""
        return module.is_typescript and self._get_typescript_tags(module).lacks_result_type(function)

    def declares_function(self, module: Module, doc: Doc) -> bool:
        if tag := doc.find_typed("type"):
            try:
                return isinstance(self.read_type(module, tag, "", "the function"), Callback)
            except CompileError:
                return False  # The caller reads the type again, and reports the error in its own terms.
        return bool(doc.list_tags("param") or doc.list_tags("returns"))

    def read_type(self, module: Module, tag: Tag, symbol: str, subject: str) -> Type:
        context = Context(self._files.get_file(module), subject, symbol)
        return self.resolver.resolve_result(parse_member(tag).type, context)

    def read_signature(
        self,
        module: Module,
        name: str,
        symbol: str,
        doc: Doc,
        function: ast.FunctionAST | None,
        result: Type | None = None,
    ) -> Signature:
        """That of a function, whose source may be unknown. Give `result` if it doesn't depend on the function."""
        if tag := doc.find_typed("type"):
            declared = self.read_type(module, tag, symbol, f"'{name}'")
            if not isinstance(declared, Callback):
                raise CompileError.at(tag.type, f"'{name}' is a function, but this is not a function type")
            return declared.signature._replace(result=result or declared.signature.result)
        tags = self._match_parameters(module, name, doc, function)
        returns = doc.find_typed("returns")
        if function and not (result or returns) and self.lacks_result_type(module, function):
            if not self.resolver.allows_dynamic:
                message = f"'{name}' needs a return type to be exported"
                raise CompileError.at(module.span(function.id or function), message, "write it after the parameters")
            result = Scalar.JSON
        dynamic = self._check_usage(module, name, function, tags, bool(result or returns)) if function else set()
        if symbol in self._dynamic_symbols:
            dynamic = set(range(len(tags) + 1))
        context = Context(self._files.get_file(module), "", "").bind(parse_template_tags(doc))
        parameters = []
        for position, (parameter_name, tag) in enumerate(tags):
            parameter = Parameter(parameter_name, Scalar.JSON if position in dynamic else Scalar.UNDECLARED)
            if tag and tag.type:
                member = parse_member(tag, doc.list_tags("param"))._replace(name=parameter_name)
                inner = context._replace(subject=f"parameter '{parameter_name}'", name=f"{symbol}_{parameter_name}")
                parameter = self.resolver.resolve_parameter(member, inner)
            if function and isinstance(_get_item(function.params, position), ast.AssignmentPattern):
                parameter = parameter._replace(type=self.resolver.make_optional(parameter.type), is_optional=True)
            elif position in dynamic and not (tag and tag.type):
                parameter = parameter._replace(is_optional=True)
            parameters.append(parameter._replace(doc=tag.text if tag else ""))
        if result is None and returns:
            inner = context._replace(subject="the result", name=f"{symbol}_result")
            result = self.resolver.resolve_result(parse_member(returns).type, inner)
        result = result or (Scalar.JSON if dynamic else Scalar.UNDECLARED)
        return Signature(tuple(parameters), result, next((tag.text for tag in doc.list_tags("returns")), ""))

    def adapt_for_export(self, symbol: str, signature: Signature, span: Span) -> Signature:
        """Checks the signature's records and callbacks, and makes a handle of a function that it returns."""
        _check_records(signature)
        for parameter in signature.parameters:
            if isinstance(callback := strip_nullable(parameter.type), Callback):
                check_call_to_host(f"the callback '{parameter.name}'", callback.signature, span)
        if not isinstance(returned := strip_nullable(signature.result), Callback):
            return signature
        name, doc = self.resolver.callback_names.get(id(returned), (f"{symbol}_result", ""))
        if name not in self.closures:
            handle = Handle(name, doc or f"A function that {symbol} returns.", span)
            self.closures[name] = Closure(handle, self.adapt_for_export(name, returned.signature, span))
        handle = self.closures[name].handle
        return signature._replace(result=Nullable(handle) if isinstance(signature.result, Nullable) else handle)

    def _match_parameters(
        self, module: Module, name: str, doc: Doc, function: ast.FunctionAST | None
    ) -> list[tuple[str, Tag | None]]:
        tags = [tag for tag in doc.list_tags("param") if "." not in tag.name]
        if function is None or (tags and function.scope.arguments and not function.params):
            return [(tag.name or f"arg{position}", tag) for position, tag in enumerate(tags, 1)]
        matched: list[tuple[str, Tag | None]] = []
        for position, pattern in enumerate(function.params):
            target = pattern.left if isinstance(pattern, ast.AssignmentPattern) else pattern
            tag = _get_item(tags, position)
            if isinstance(target, ast.Identifier):
                unnamed = tag if tag and not tag.name else None
                named = [each for each in tags if each.name == target.name]
                parameter, tag = (
                    target.name,
                    next((each for each in named if each.type), _get_item(named, 0) or unnamed),
                )
            else:
                parameter = tag.name if tag and tag.name else f"arg{position + 1}"
            if (
                pattern.start > function.start
                and not module.is_typescript
                and (inline := self.find_doc(module, pattern).find_typed("type"))
            ):
                tag = tag if tag and tag.type else inline
            matched.append((parameter, tag))
        names = [parameter for parameter, _ in matched]
        for tag in tags:
            if tag.name in names or any(tag is used for _, used in matched):
                continue
            if tag.type:
                advice = f"its parameters: {', '.join(names) or 'none'}"
                raise CompileError.at(tag.span, f"'{name}' has no parameter '{tag.name}'", advice)
            if (word := tag.text.partition(" ")[0]) in names:
                raise CompileError.at(tag.span, "a type needs braces here", f"write @param {{{tag.name}}} {word}")
        return matched

    def _check_usage(
        self,
        module: Module,
        name: str,
        function: ast.FunctionAST,
        tags: Sequence[tuple[str, Tag | None]],
        is_result_known: bool,
    ) -> set[int]:
        """Rejects a function whose undeclared parts can't all be doubles.

        For a binding they become dynamic instead. Returns their positions, the result's being after the parameters'.
        """
        if function.params and isinstance(function.params[-1], ast.RestElement):
            message = f"'{name}' has a rest parameter, which can't be exported"
            raise CompileError.at(module.span(function.params[-1]), message, "take an array instead")
        unmet: list[tuple[str, usage.Requirement]] = []
        lines = []
        undeclared = [position for position, (_, tag) in enumerate(tags) if tag is None or tag.type is None]
        requirements = self.usage.infer_parameters(function)
        for position in undeclared:
            parameter, requirement = tags[position][0], _get_item(requirements, position)
            if requirement:
                unmet.append((f"its parameter '{parameter}'", requirement))
            lines.append(f"@param {{{requirement.type if requirement else 'number'}}} {parameter}")
        if not is_result_known and (requirement := self.usage.infer_result(function)):
            unmet.append(("its result", requirement))
            lines.append(f"@returns {{{requirement.type}}}")
        if unmet and not self.resolver.allows_dynamic:
            subject, requirement = unmet[0]
            raise make_annotation_error(name, subject, module.span(requirement.evidence), lines)
        return {*undeclared, len(tags)} if unmet else set()


def _get_item[T](items: Sequence[T], index: int) -> T | None:
    return items[index] if index < len(items) else None


def make_annotation_error(name: str, subject: str, span: Span, tags: Sequence[str]) -> CompileError:
    """The error for an export whose parameter or result is not a number. `tags` are the JSDoc to suggest."""
    message = f"'{name}' needs a type annotation to be exported: {subject} is not a number"
    if is_typescript(span.source.path):
        return CompileError.at(span, message)
    return CompileError.at(
        span, message, f"write this above it, with the types that you mean:\n/** {' '.join(tags)} */"
    )


def check_call_to_host(callee: str, signature: Signature, span: Span) -> None:
    """Raises `CompileError` unless JavaScript can call a C function that has this signature."""
    _check_records(signature)
    for name, declared in (
        *((f"parameter '{each.name}'", each.type) for each in signature.parameters),
        ("the result", signature.result),
    ):
        if isinstance(strip_nullable(declared), Callback | Handle):
            advice = "a function of the host's can't take or return a function or an instance of a class"
            raise CompileError.at(span, f"unsupported type for {name} of {callee}", advice)


def _check_records(signature: Signature) -> None:
    """A C struct can contain itself only through a pointer."""
    finite: set[Record] = set()

    def check(record: Record, ancestors: tuple[Record, ...]) -> None:
        for field in record.fields:
            if isinstance(inner := strip_nullable(field.type), Record) and inner not in finite:
                if inner in (*ancestors, record):
                    message = f"the record '{inner.name}' contains itself, through the field '{field.name}'"
                    raise CompileError.at(record.span, message, "make that field an array, or give it the type any")
                check(inner, (*ancestors, record))
        finite.add(record)

    for declared in list_types([signature]):
        if isinstance(declared, Record):
            check(declared, ())
