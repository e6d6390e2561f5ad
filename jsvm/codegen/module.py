"""Writes one partition of a program as the text of an LLVM module.

Only exported functions and the C library's keep their names. Every other symbol has a dot in its name, so that it
can't collide with one of C's. Those names are unique only within the module, so that its text doesn't depend on the
rest of the program.
"""

import re
from collections import deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from jsvm.codegen import branch_protection, dispatch
from jsvm.codegen.budget import InlineHint
from jsvm.codegen.data_layout import get_layout_rank, merge_root_ranges
from jsvm.codegen.debug import DebugInfo
from jsvm.codegen.dispatch import Version
from jsvm.codegen.function import FunctionWriter
from jsvm.codegen.options import Options, Pipeline
from jsvm.codegen.partitions import Partition, ProgramPlan
from jsvm.codegen.targets import Target
from jsvm.codegen.text import Metadata, format_c_parameter, format_c_result, format_prototype, quote_string
from jsvm.ir import ops
from jsvm.ir.graph import CFunction, Function, Inlining
from jsvm.ir.memory import ANY_MEMORY, Address, AliasClass, Chunk, Data

_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_.]+")
_MAX_NAME_LENGTH = 64
_MIN_BYTES_FOR_OWN_SECTION = 256  # Smaller data is not worth dropping, and a section takes time to link.
_C_ATTRIBUTES = {"pure": "memory(none) willreturn", "weak": ""}


class _Instance(NamedTuple):
    """One body of a function. A copy is private to the module, and exists only to be inlined."""

    function: Function
    version: Version
    is_copy: bool = False


def emit_module(roots: Sequence[Function], target: Target, options: Options) -> str:
    """The whole program as one module."""
    plan = ProgramPlan(roots, options, is_divisible=False)
    return ModuleWriter(plan, plan.make_whole(), target, options).write()


class ModuleWriter:
    def __init__(self, plan: ProgramPlan, partition: Partition, target: Target, options: Options) -> None:
        self.budget = plan.budget
        self.target = target
        self.options = options
        self.metadata = Metadata()
        self.debug = DebugInfo(self.metadata, target, options) if options.debug else None
        self.pipeline = Pipeline.NONE if options.level == "0" else partition.pipeline
        self._plan = plan
        self._partition = partition
        self._members = set(partition.members)
        self.declarations: dict[str, str] = {}
        self._dispatches = dispatch.is_worthwhile(target, options)
        self._symbols: dict[Data | _Instance, str] = {}
        self._name_counts: dict[str, int] = {}
        self._pending: deque[Data | _Instance] = deque()
        self._tags: dict[AliasClass, str] = {ANY_MEMORY: ""}
        self._attribute_groups: dict[str, str] = {}
        self._finalizers: dict[str, str] = {}

    def write(self) -> str:
        for member in self._partition.members:
            if member in self._partition.exported or (isinstance(member, Function) and member.export):
                self.get_symbol(member)
        declarations: list[str] = []
        data: dict[Data, str] = {}
        functions: list[str] = []
        while self._pending:
            item = self._pending.popleft()
            if isinstance(item, Data) and item in self._members:
                data[item] = self._define_data(item, item.chunks)
            elif isinstance(item, Data):
                declarations.append(self._declare_data(item))
            elif item.is_copy or item.function in self._members:
                functions.append(self._define_function(item))
            else:
                declarations.append(self._declare_function(item))
        layout = sorted(data, key=get_layout_rank)
        if self._partition.pipeline is Pipeline.NONE:  # The data's own partition, in which no pass moves any.
            for table in (each for each in layout if each.is_root_table):
                data[table] = self._define_data(table, merge_root_ranges(table, layout))
        defined = set(self._symbols.values())
        flags = [*branch_protection.list_module_flags(self.target), *(self.debug.list_flags() if self.debug else ())]
        lines = [
            'source_filename = "jsvm"',
            f'target triple = "{self.target.triple}"',
            *declarations,
            *map(data.__getitem__, layout),
            *functions,
            *self._define_finalizers(),
            *(text for symbol, text in self.declarations.items() if symbol not in defined),
            *(f"attributes {name} = {{ {text} }}" for text, name in self._attribute_groups.items()),
            *(self.debug.format_named_metadata() if self.debug else ()),
            f"!llvm.module.flags = !{{{', '.join(map(self.metadata.node, flags))}}}",
            *self.metadata.lines,
        ]
        return "\n".join(lines) + "\n"

    def list_identities(self) -> dict[bytes, Hashable]:
        """What each symbol of the written module stands for, but for those that have a C name."""
        return {symbol[1:].encode(): key for key, symbol in self._symbols.items() if "." in symbol}

    # What a function's body may refer to.

    def get_symbol(
        self, entity: Data | Function | CFunction, version: Version = Version.ONLY, hint: InlineHint = InlineHint.NEVER
    ) -> str:
        """The symbol for `entity`, which the module will then define or declare. `hint` is that of a call to it."""
        if isinstance(entity, CFunction):
            return self._declare(entity)
        key: Data | _Instance
        if isinstance(entity, Data):
            key = entity
        else:
            is_copy = entity not in self._members and self._plan.is_copied(entity, hint)
            key = _Instance(entity, version if self.has_versions(entity) else Version.ONLY, is_copy)
        if key not in self._symbols:
            self._symbols[key] = self._new_name(key)
            self._pending.append(key)
        return self._symbols[key]

    def has_versions(self, function: Function) -> bool:
        return self._dispatches and function.is_vectorisable

    def get_alias_tag(self, alias_class: AliasClass) -> str:
        """The TBAA metadata for a load or a store of `alias_class`.

        A member is named by its order in the module, since many have a number that any edit may change.
        """
        if alias_class not in self._tags:
            node = self.metadata.node('!{!"jsvm"}')
            for step in filter(None, (alias_class.family, alias_class.member and str(len(self._tags)))):
                node = self.metadata.node(f"!{{!{quote_string(step)}, {node}, i64 0}}")
            self._tags[alias_class] = ", !tbaa " + self.metadata.node(f"!{{{node}, {node}, i64 0}}")
        return self._tags[alias_class]

    def _declare(self, function: CFunction) -> str:
        symbol = _format_c_symbol(function)
        if symbol not in self.declarations:
            # Without `nobuiltin`, LLVM swaps one libm function for another, and results depend on the level.
            attributes = " ".join(["nobuiltin nounwind", *(_C_ATTRIBUTES.get(a, a) for a in function.attributes)])
            params = ", ".join(map(format_c_parameter, function.params))
            linkage = "extern_weak " if "weak" in function.attributes else ""
            self.declarations[symbol] = f"declare {linkage}{format_c_result(function)} {symbol}({params}) {attributes}"
        return symbol

    def _new_name(self, key: Data | _Instance) -> str:
        if isinstance(key, Data):
            name = key.name
        elif key.function.export and key.function.export.name and key.version is Version.ONLY:
            return _format_c_symbol(key.function.export)
        else:
            name = key.function.name + key.version.value
        name = _NOT_PLAIN.sub("_", name[:_MAX_NAME_LENGTH])
        count = self._name_counts[name] = self._name_counts.get(name, 0) + 1
        return f"@js.{name}" if count == 1 else f"@js{count}.{name}"

    # Definitions.

    def _declare_function(self, instance: _Instance) -> str:
        """Gives LLVM the attributes that it would infer if it could see the body."""
        function = instance.function
        result, types = format_prototype(function)
        effects = self._plan.get_machine_effects(function)
        attributes = "nounwind cold" if function.is_cold else "nounwind"
        if not effects & ops.WRITES and not self.has_versions(function):
            attributes += " memory(read)" if effects & ops.READS else " memory(none)"
            attributes += "" if effects & ops.LOOPS else " willreturn"
        visibility = "protected" if _is_public(instance) else "hidden"
        return f"declare {visibility} {result} {self._symbols[instance]}({', '.join(types)}) {attributes}"

    def _declare_data(self, data: Data) -> str:
        is_constant = data.is_root_table or (not data.is_mutable and not data.is_zero_filled)
        kind = "constant" if is_constant else "global"
        size = 0 if data.is_root_table else max(data.size, 1)  # The collector's text must not depend on the program.
        return f"{self._symbols[data]} = external hidden {kind} [{size} x i8], align 8"

    def _define_function(self, instance: _Instance) -> str:
        function, version, _ = instance
        symbol = self._symbols[instance]
        result, types = format_prototype(function)
        params = ", ".join(f"{type} %p{index}" for index, type in enumerate(types))
        attributes = self._list_attributes(function, version)
        group = self._attribute_groups.setdefault(attributes, f"#{len(self._attribute_groups)}")
        if _is_public(instance):
            # Protected visibility binds a shared library's own calls to the export, even if libc has that symbol too.
            linkage = "protected " if self.target.os == "linux" else ""
        else:
            linkage = "hidden " if function in self._partition.exported else "internal "
        head = f"define {linkage}{result} {symbol}({params}) {group}"
        if function.export and function.export.pointer_section:
            section = f'"{function.export.pointer_section}"'
            self._finalizers[f"{symbol}.pointer"] = f"internal constant ptr {symbol}, section {section}, align 8"
        head += self._format_section(".text.unlikely" if function.is_cold else ".text", symbol)
        if self.has_versions(function) and version is Version.ONLY:
            self.declarations["@jsvm.detect_avx2"] = dispatch.DETECTION
            portable, wide = (self.get_symbol(function, each) for each in (Version.PORTABLE, Version.AVX2))
            return f"\n{head} {{\n{dispatch.choose(result, params, portable, wide)}\n}}"
        writer = FunctionWriter(self, function, version)
        if writer.debug:
            head += f" !dbg {writer.debug.subprogram}"
        return f"\n{head} {{\n{writer.body()}\n}}"

    def _list_attributes(self, function: Function, version: Version) -> str:
        attributes = ["nounwind", *branch_protection.list_function_attributes(self.target)]
        if self.options.debug or self.target.os != "linux" or self._plan.needs_unwind_table(function):
            attributes.append("uwtable")
        # Registers are saved in the frame that asks for it, and must be found there.
        spills = function.is_core and ops.SPILL_REGISTERS in [instr.op for instr in function.instrs()]
        is_skipped = self.budget.get_pipeline(function) is Pipeline.NONE
        if function.is_cold or spills or is_skipped or function.inlining is Inlining.NEVER:
            attributes.append("noinline")
        elif function.inlining is Inlining.ALWAYS or self._replaces_inliner(function):
            attributes.append("alwaysinline")
        if function.is_cold:
            attributes.append("cold")
        if is_skipped:
            attributes.append("optnone")
        elif function.is_cold and function.is_core:
            attributes.append("minsize optsize")
        elif function.is_cold or self.options.level == "s":
            attributes.append("optsize")
        if function.is_recursive or spills:
            attributes.append('"disable-tail-calls"="true"')
        features = self.target.features
        if self.target.cpu.startswith("x86-64"):
            # By default a level is tuned for the first CPU that had it, and v2 then even rotates with `shld`.
            attributes.append('"tune-cpu"="generic"')
            features += ",+slow-shld"
        if version is Version.AVX2:
            features += dispatch.AVX2_FEATURES
        if features != self.target.features:
            attributes.append(f'"target-features"="{features.lstrip(",")}"')
        if self.target.os != "windows":  # Windows always probes.
            attributes.append('"probe-stack"="inline-asm"')
        if self.options.debug or self.target.os == "darwin" or self.target.arch == "aarch64":
            attributes.append('"frame-pointer"="non-leaf"')
        return " ".join(attributes)

    def _replaces_inliner(self, function: Function) -> bool:
        """The cheaper pipelines inline only what they must, so there a small function must be, where allowed."""
        has_no_inliner = self.pipeline in (Pipeline.LIGHT, Pipeline.QUICK)
        return has_no_inliner and self._plan.is_copied(function, InlineHint.ALLOWED)

    def _format_section(self, kind: str, symbol: str) -> str:
        """ELF's linkers drop unused sections; Apple's work by symbol."""
        if self.target.os != "linux":
            return ""
        return f' section "{kind}.{_NOT_PLAIN.sub("", symbol)}"'

    def _define_finalizers(self) -> list[str]:
        """`llvm.global_dtors` would become `.dtors`, which lld doesn't run."""
        if not self._finalizers:
            return []
        pointers = ", ".join(f"ptr {symbol}" for symbol in self._finalizers)
        used = f'appending global [{len(self._finalizers)} x ptr] [{pointers}], section "llvm.metadata"'
        return [f"{symbol} = {text}" for symbol, text in {**self._finalizers, "@llvm.compiler.used": used}.items()]

    def _define_data(self, data: Data, chunks: Sequence[Chunk]) -> str:
        symbol, size = self._symbols[data], data.size
        is_large = size >= _MIN_BYTES_FOR_OWN_SECTION
        runs: list[bytearray | Address] = []
        for chunk in chunks:
            if isinstance(chunk, Address):
                runs.append(chunk)
            elif runs and isinstance(runs[-1], bytearray):
                runs[-1] += chunk
            else:
                runs.append(bytearray(chunk))
        has_pointers = any(isinstance(run, Address) for run in runs)
        linkage = "hidden" if data in self._partition.exported else "private"
        if data.is_zero_filled:
            # Even an empty object has an address of its own.
            return f"{symbol} = {linkage} global [{max(size, 1)} x i8] zeroinitializer, align 8"
        fields = [self._format_field(run) for run in runs]
        types = ", ".join(type for type, _ in fields)
        values = ", ".join(f"{type} {value}" for type, value in fields)
        section = data.section and f' section "{data.section}"'
        if is_large and not data.is_mutable and not section:
            section = self._format_section(".data.rel.ro" if has_pointers else ".rodata", symbol)
        kind = "global" if data.is_mutable else "constant"
        return f"{symbol} = {linkage} {kind} <{{{types}}}> <{{{values}}}>{section and ','}{section}, align 8"

    def _format_field(self, run: bytearray | Address) -> tuple[str, str]:
        if isinstance(run, Address):
            symbol = self.get_symbol(run.target)
            return "ptr", f"getelementptr (i8, ptr {symbol}, i64 {run.offset})" if run.offset else symbol
        escaped = run.hex("\\")
        return f"[{len(run)} x i8]", "zeroinitializer" if run.count(0) == len(run) else f'c"\\{escaped}"'


def _is_public(instance: _Instance) -> bool:
    export = instance.function.export
    return bool(export and export.name) and instance.version is Version.ONLY


def _format_c_symbol(function: CFunction) -> str:
    name = function.name or ""
    if not name.replace("$", "_").isidentifier():
        raise ValueError(f"{name!r} is not the name of a C function")
    return f"@{name}" if name.isascii() else f"@{quote_string(name)}"
