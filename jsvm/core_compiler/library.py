"""The runtime's core as the rest of the compiler sees it: functions, records, static data and constants, by name.

Each declaration is loaded lazily, and once. A library belongs to one compilation, which may change the
functions that it is given. An unknown name is a KeyError; a mistake in a core file is a located CompileError.
"""

import math
import os.path
import re
from collections.abc import Callable
from typing import Any

from jsvm.core_compiler import intrinsics
from jsvm.core_compiler.body_cache import BodyCache, QualifiedName
from jsvm.core_compiler.expressions import ExpressionLowering
from jsvm.core_compiler.files import CoreDirectory, CoreFile, Declaration, Import
from jsvm.core_compiler.statements import BodyLowering
from jsvm.core_compiler.types import (
    BUILTIN_TYPES,
    PTR,
    VALUE,
    VOID,
    Entity,
    Intrinsic,
    MemoryLocation,
    Operand,
    Record,
    Routine,
    Signature,
    Type,
    make_literal,
)
from jsvm.ir import model, ops
from jsvm.ir.builder import calls_pointer
from jsvm.ir.cfg import find_reachable
from jsvm.ir.entities import CoreSignature
from jsvm.ir.graph import HOLE, UNDEFINED, CFunction, Constant, Function, Inlining, Rep
from jsvm.ir.memory import CORE_STATICS, Access, Data, Struct, encode
from jsvm.syntax import ast
from jsvm.syntax.modules.records import INTRINSICS
from jsvm.syntax.source import RUNTIME_DIRECTORY, Span

CORE_DIRECTORY = os.path.join(RUNTIME_DIRECTORY, "core")

_TYPE_TAG = re.compile(r"@type\s*\{([^}]*)\}")
_SIGNATURE = re.compile(r"[\s*]*\(([^)]*)\)[\s*]*=>[\s*]*(\w+)[\s*]*")
_TAG_EFFECTS = {"pure": ops.PURE, "readonly": ops.READS, "allocates": ops.ALLOCATES}
_TAG_INLINING = {"inline": Inlining.ALWAYS, "hot": Inlining.WHEN_HOT, "cold": Inlining.NEVER}


def _get_object(entity: Entity) -> object:
    """The function, the static data or the other constant that `entity` denotes, if any."""
    if isinstance(entity, Routine):
        return entity.target
    value = entity.address[0] if isinstance(entity, MemoryLocation) else getattr(entity, "value", None)
    return value.value if isinstance(value, Constant) else None


class CoreLibrary:
    def __init__(
        self, os: str, arch: str, collector_stress: int = 0, directory: str = CORE_DIRECTORY, environment: str = ""
    ) -> None:
        self.roots = Data("ROOTS", [bytes(8)])
        self.directory = CoreDirectory(directory)
        self._predefined: dict[str, Entity] = {
            **BUILTIN_TYPES,
            "undefined": Operand(UNDEFINED, VALUE),
            "hole": Operand(HOLE, VALUE),
            "Infinity": make_literal(math.inf),
            "NaN": make_literal(math.nan),
            "OS": make_literal(os),
            "ARCH": make_literal(arch),
            "ENVIRONMENT": make_literal(environment),
            "COLLECTOR_STRESS": make_literal(collector_stress),
            "ROOTS": Operand(Constant(self.roots, Rep.INT), PTR),
        }
        self._entities: dict[tuple[CoreFile, str], Entity | None] = {}  # None during resolution, to detect cycles.
        self._record_files: dict[str, CoreFile] = {}
        self._records: dict[str, Record] = {}
        self._strings: dict[str, Data] = {}
        self._unlowered: dict[Function, tuple[CoreFile, ast.FunctionAST, Signature]] = {}
        self._names: dict[object, QualifiedName] = {self.roots: QualifiedName("", "ROOTS")}
        self._bodies: BodyCache | None = None
        # Called when a function gets its body, with its name and whether the body came from the cache.
        self.on_lowered: Callable[[Function, QualifiedName, bool], None] | None = None

    def use_body_cache(self, key: str) -> BodyCache:
        """Loads bodies from the cache from now on. `key` must cover the compiler and this library's parameters."""
        self._bodies = BodyCache(key, self._names, self.get_declared_object)
        return self._bodies

    def get_declared_object(self, path: str | None, name: str) -> object:
        """The function or static data that a `QualifiedName` with these fields stands for."""
        if path is None:
            return self.get_string(name)
        return _get_object(self.resolve(self.directory.get_file(path), name) if path else self._predefined[name])

    def __contains__(self, name: str) -> bool:
        return self.directory.find_declaring_file(name) is not None

    def get_signature(self, name: str) -> CoreSignature:
        params, result = self._find_routine(name)[1]
        reps = tuple(Rep.TAGGED if param.record else param.rep for param in params)
        return CoreSignature(name, reps, result.rep, result.kinds)

    def get_function(self, name: str) -> Function:
        """A function, lowered together with all that it can reach."""
        function = self._find_routine(name)[0]
        if function in self._unlowered:
            self.lower_reachable(function)
        return function

    def declare_function(self, name: str) -> Function:
        """A function that may not have been lowered yet."""
        return self._find_routine(name)[0]

    def get_extern(self, name: str) -> CFunction:
        entity = self._find(name)
        if not (isinstance(entity, Routine) and isinstance(entity.target, CFunction)):
            raise KeyError(f"the core's {name} is not a C function")
        return entity.target

    def replace_with_extern(self, name: str) -> None:
        """Makes the code that is lowered from now on call a C function in place of the core's function `name`."""
        file, signature = self.directory.find_declaring_file(name), self._find_routine(name)[1]
        assert file is not None
        params = [param.storage for param in signature.params if param.storage]
        self._entities[file, name] = Routine(CFunction(name, params, signature.result.storage), signature)

    def get_struct(self, name: str) -> Struct:
        return self.get_record(name).struct

    def get_data(self, name: str) -> Data:
        """The storage of a static variable, or the data that a constant points to."""
        data = _get_object(self._find(name))
        if not isinstance(data, Data):
            raise KeyError(f"the core's {name} is not static data")
        self.lower_reachable(data)
        return data

    def get_constant(self, name: str) -> Any:
        """The Python value of a top-level `const`."""
        entity = self._find(name)
        if not (isinstance(entity, Operand) and isinstance(entity.value, Constant)):
            raise KeyError(f"the core's {name} is not a constant")
        self.lower_reachable(entity.value.value)
        return entity.value.value

    def get_string(self, text: str) -> Data:
        """The one static StringCell with these UTF-16 code units."""
        if text not in self._strings:
            is_wide = max(text, default="") > "\xff"
            characters = Data("characters", [text.encode("utf-16-le" if is_wide else "latin-1", "surrogatepass")])
            chunks = self.get_struct("StringCell").record(
                shape=self.get_data("STRING_SHAPE"), data=characters, length=len(text), wide=is_wide
            )
            self._strings[text] = Data("string", chunks, is_mutable=True)  # Its hash is filled in later.
            self._names[self._strings[text]] = QualifiedName(None, text)
        return self._strings[text]

    def lower_reachable(self, start: object) -> None:
        """Lower the functions reachable from `start`, a function or static data, and compute which may throw."""
        callers: dict[Function, list[Function]] = {}
        throwing: list[Function] = []
        calling_back: list[Function] = []
        seen: set[Data] = set()
        pending = [start]
        while pending:
            item = pending.pop()
            if isinstance(item, Data) and item not in seen:
                seen.add(item)
                pending += [chunk.target for chunk in item.chunks if not isinstance(chunk, bytes)]
            elif isinstance(item, Function) and item in self._unlowered:
                self._lower_body(item)
                for instr in item.instrs():
                    for value in instr.operands() if instr.edges else instr.args:
                        if type(value) is Constant and type(value.value) is not int:
                            pending.append(value.value)
                    if type(callee := instr.attr) is Function:
                        callers.setdefault(callee, []).append(item)
                        pending.append(callee)
                        if callee.may_throw:
                            throwing.append(item)
                    if instr.op is ops.THROW:
                        throwing.append(item)
                    elif calls_pointer(instr):
                        throwing.append(item)
                        calling_back.append(item)
        for function in find_reachable(throwing, lambda each: callers.get(each, ())):
            function.may_throw = True
            function.effects |= ops.THROWS
        for function in find_reachable(calling_back, lambda each: callers.get(each, ())):
            function.calls_back = True

    def _lower_body(self, function: Function) -> None:
        file, node, signature = self._unlowered.pop(function)
        blocks = self._bodies.load(file.source, function.name) if self._bodies else None
        if blocks:
            function.blocks = blocks
        else:
            declaration = file.names[function.name]
            assert isinstance(declaration, Declaration)
            node.body = declaration.load_body()
            BodyLowering(self, file, function, signature).lower(node)
            if self._bodies:
                self._bodies.add(file.source, function.name, function.blocks)
        if self.on_lowered:
            self.on_lowered(function, self._names[function], blocks is not None)

    # Name resolution, in the scope of one file.

    def resolve(self, file: CoreFile, name: str, use: ast.Node | None = None) -> Entity:
        entry = file.names.get(name)
        if entry is None:
            if name in self._predefined:
                return self._predefined[name]
            if intrinsics.is_intrinsic(name):
                return Intrinsic(name)
            declaring_file = self.directory.find_declaring_file(name)
            origin = f"./{os.path.basename(declaring_file.source.path)}" if declaring_file else INTRINSICS
            hint = f'import it from "{origin}"' if declaring_file or hasattr(model, name) else None
            raise file.error(use, f"'{name}' is not declared", hint)
        key = (file, name)
        if key not in self._entities:
            self._entities[key] = None
            try:
                defined = self._import(file, entry) if isinstance(entry, Import) else self._define(file, name, entry)
            finally:
                del self._entities[key]
            self._entities[key] = defined
            if isinstance(target := _get_object(defined), Function | CFunction | Data):
                self._names.setdefault(target, QualifiedName(file.source.path, name))
        entity = self._entities[key]
        if entity is None:
            raise file.error(use, f"'{name}' is defined in terms of itself")
        return entity

    def lower_intrinsic(self, lowering: ExpressionLowering, name: str, call: ast.CallExpression) -> Entity:
        return intrinsics.lower_call(lowering, name, call)

    def get_record(self, name: str) -> Record:
        if name not in self._records:
            if name not in self._record_files:
                self._find(name)
            self._records[name] = self._lay_out_record(self._record_files[name], name)
        return self._records[name]

    def parse_signature(self, file: CoreFile, text: str, node: ast.Node) -> Signature:
        match = _SIGNATURE.fullmatch(text)
        if match is None:
            raise file.error(node, "expected a signature such as `(ptr, i64) => void`")
        names = [name.strip(" \n*") for name in match[1].split(",")] if match[1].strip() else []
        *params, result = (self._resolve_type_name(file, name, node) for name in (*names, match[2]))
        if VOID in params:
            raise file.error(node, "a parameter can't be void")
        return Signature(tuple(params), result)

    def _resolve_type_name(self, file: CoreFile, name: str, node: ast.Node) -> Type:
        """A record that is named in a signature or as a field's type needs no import."""
        if name in BUILTIN_TYPES:
            return BUILTIN_TYPES[name]
        declaring_file = file if name in file.names else self.directory.find_declaring_file(name)
        type = self.resolve(declaring_file, name, node) if declaring_file else None
        if not isinstance(type, Type):
            raise file.error(node, f"'{name}' is not a type")
        return type

    def _find(self, name: str) -> Entity:
        file = self.directory.find_declaring_file(name)
        if file is None:
            raise KeyError(f"the core has no {name}")
        return self.resolve(file, name)

    def _find_routine(self, name: str) -> tuple[Function, Signature]:
        entity = self._find(name)
        if not (isinstance(entity, Routine) and isinstance(entity.target, Function)):
            raise KeyError(f"the core's {name} is not a function")
        return entity.target, entity.signature

    def _import(self, file: CoreFile, entry: Import) -> Entity:
        if entry.specifier == INTRINSICS:
            if entry.name.isupper() and hasattr(model, entry.name):
                return make_literal(getattr(model, entry.name))
            if intrinsics.is_intrinsic(entry.name):
                return Intrinsic(entry.name)
        else:
            path = os.path.join(os.path.dirname(file.source.path), entry.specifier)
            if not os.path.isfile(path):
                raise file.error(entry, f'there is no file "{entry.specifier}"')
            declaring_file = self.directory.get_file(path)
            declaration = declaring_file.names.get(entry.name)
            if isinstance(declaration, Declaration) and declaration.is_exported:
                return self.resolve(declaring_file, entry.name)
        raise file.error(entry, f"\"{entry.specifier}\" doesn't export '{entry.name}'")

    # Declarations.

    def _define(self, file: CoreFile, name: str, declaration: Declaration) -> Entity:
        if declaration.kind == "class":
            if self._record_files.setdefault(name, file) is not file:
                raise file.error(declaration.load_node(), f"another file declares a record '{name}' too")
            return Type(name, VALUE.storage, Rep.TAGGED, record=name)
        node = declaration.load_node()
        if isinstance(node, ast.FunctionAST):
            return self._declare_function(file, name, node)
        assert isinstance(node, ast.VariableDeclarator)
        lowering = ExpressionLowering(self, file, Function(name), is_static=True)
        match declaration.kind, node.init:
            case "const", ast.Expression() as initialiser:
                entity = lowering.lower_result(initialiser)
                if isinstance(entity, Operand) and not isinstance(entity.value, Constant):
                    raise file.error(initialiser, "this must be a constant")
                return entity
            case "let", ast.CallExpression(callee=callee, arguments=[initialiser]):
                type = lowering.resolve_type(callee)
                storage = lowering.get_storage(callee, type)
                chunk = encode(storage, intrinsics.evaluate_static_word(lowering, initialiser, type))
                data = Data(name, [chunk], is_mutable=True, is_root=type.rep is Rep.TAGGED)
                return MemoryLocation(
                    (Constant(data, Rep.INT),), Access(storage, 0, CORE_STATICS.get_subclass(name)), type
                )
        raise file.error(node, "a static variable is declared as `let name = type(constant)`")

    def _declare_function(self, file: CoreFile, name: str, node: ast.FunctionAST) -> Routine:
        location, doc = node.id or node, node.doc or ""
        written = _TYPE_TAG.search(doc)
        if written is None or node.is_async or node.is_generator:
            raise file.error(location, "expected a plain function with a type, such as /** @type {(i64) => void} */")
        signature = params, result = self.parse_signature(file, written[1], location)
        if len(params) != len(node.params):
            raise file.error(location, f"'{name}' has {len(node.params)} parameters, but its type has {len(params)}")
        if any(type.widened is not type for type in (*params, result)):
            raise file.error(location, "a narrow type is only for fields, `load`, `store` and C signatures")
        function = Function(name, result.rep, Span(file.source, node.start, node.end))
        for param in params:
            function.entry.add_param(param.rep)
        tags = re.findall(r"(?<![\w`])@(\w+)", doc)
        for tag in tags:
            if tag != "type" and tag not in _TAG_EFFECTS and tag not in _TAG_INLINING:
                raise file.error(location, f"the core dialect has no tag @{tag}")
            function.inlining = _TAG_INLINING.get(tag, function.inlining)
        stated = [effects for tag, effects in _TAG_EFFECTS.items() if tag in tags]
        function.effects = sum(stated) if stated else ops.USES_MEMORY
        function.is_cold = "cold" in tags
        function.is_core = True
        self._unlowered[function] = (file, node, signature)
        return Routine(function, signature)

    def _lay_out_record(self, file: CoreFile, name: str) -> Record:
        declaration = file.names[name]
        assert isinstance(declaration, Declaration)
        node = declaration.load_node()
        assert isinstance(node, ast.ClassAST)
        base = None
        if node.super_class:
            parent = ExpressionLowering(self, file, Function(name)).resolve_type(node.super_class)
            if parent.record is None or parent.record == name:
                raise file.error(node.super_class, "expected another record")
            base = self.get_record(parent.record)
        types = dict(base.field_types) if base else {}
        getters = dict(base.getters) if base else {}
        fields = []
        for member in node.body.body:
            match member:
                case ast.PropertyDefinition(
                    key=ast.Identifier(name=key),
                    value=ast.CallExpression(
                        callee=ast.Identifier(name="withGetter"),
                        arguments=[ast.Identifier() as declared, ast.Literal(value=str() as getter)],
                    ),
                ):
                    getters[key], member.value = getter, declared
            match member:
                case ast.PropertyDefinition(key=ast.Identifier(name=key), value=ast.Identifier(name=written)):
                    type = self._resolve_type_name(file, written, member)
                    if key in types or type.storage is None:
                        raise file.error(member, "each field needs a type, and a name of its own")
                    types[key] = type
                    fields.append((key, type.storage))
                case _:
                    raise file.error(member, "a record holds only fields, written `name = type;`")
        return Record(Struct(name, base.struct if base else None, fields), types, getters)
