"""Writes one function's body: its blocks, its calls, and the test for an exception after each call that may throw.

Block parameters become phi nodes. A block may split at a call, so each edge notes the label that it leaves from, and
the phi nodes are filled in last.
"""

from collections.abc import Sequence

from jsvm.codegen.dispatch import Version
from jsvm.codegen.instructions import InstructionWriter
from jsvm.codegen.interfaces import Module
from jsvm.codegen.loop_metadata import LoopMetadata
from jsvm.codegen.text import C_TYPE, TYPE, format_c_parameter, format_c_result, format_result_type
from jsvm.ir import ops
from jsvm.ir.attributes import SwitchCases
from jsvm.ir.cfg import sort_blocks
from jsvm.ir.graph import Block, CFunction, Constant, Edge, Function, Instr, Param, Rep, Storage, Value

_CALLS = frozenset((ops.INVOKE, ops.INVOKE_HOT, ops.INVOKE_POINTER, ops.CALL_C))


class FunctionWriter(InstructionWriter):
    def __init__(self, module: Module, function: Function, version: Version) -> None:
        super().__init__(module, function)
        sort_blocks(function)
        self.debug = module.debug.describe(function) if module.debug else None
        self._version = version
        self._loops = LoopMetadata(function, version, module.metadata)
        self._labels = {block: f"b{index}" for index, block in enumerate(function.blocks)}
        self._label = "b0"
        self._arrivals: dict[Block, list[tuple[str, list[str]]]] = {block: [] for block in function.blocks}
        self._exceptions: dict[Value, str] = {}  # Of the calls that a `check` follows.
        self._escapes: list[str] = []  # The exceptions that leave the function, as the arguments of a phi node.

    def body(self) -> str:
        phis: dict[Param, tuple[int, str]] = {}  # The line and the name of each.
        for block in self.function.blocks:
            self._start(self._labels[block])
            if block is self.function.entry:
                self.lines.append("")  # For the slots.
                self._receive_parameters()
            else:
                for param in block.params:
                    phis[param] = len(self.lines), self.new_name()
                    self.lines.append("")
                for param in block.params:
                    name = phis[param][1]
                    self.names[param] = self.widen(name, "i32", Storage.I32) if param.is_int32 else name
            self._write_block(block)
        if self._escapes:
            self._start("escape")
            self._throw(self.define(f"phi i64 {', '.join(self._escapes)}"))
        for block in self.function.blocks[1:]:
            for index, param in enumerate(block.params):
                line, name = phis[param]
                sources = ", ".join([f"[{args[index]}, %{label}]" for label, args in self._arrivals[block]])
                self.lines[line] = f"  {name} = phi {'i32' if param.is_int32 else TYPE[param.rep]} {sources}"
        self.lines[1:2] = self.slots
        return "\n".join(self.lines)

    def _start(self, label: str) -> None:
        self._label = label
        self.lines.append(f"{label}:")

    def _new_label(self) -> str:
        return f"l{self.new_name()[1:]}"

    def _receive_parameters(self) -> None:
        export = self.function.export
        if export and self.function.may_throw:
            raise self.invalid("a function that C calls may throw")
        for index, param in enumerate(self.function.params):
            name = f"%p{index}"
            self.names[param] = self.widen(name, C_TYPE[export.params[index]], export.params[index]) if export else name

    def _write_block(self, block: Block) -> None:
        last = block.instrs[-1]
        checked = last.args[0] if last.op is ops.CHECK else None
        self.access_group = self._loops.access_groups.get(block, "")
        self.block_pointers = {}
        for instr in block.instrs:
            if self.debug:
                self.location = self.debug.location(instr.span)
            if instr is last:
                self._terminate(last)
                self.lines[-1] += self._loops.latch_tags.get(block, "")
            elif instr.op in _CALLS:
                exception = self._call(instr, block)
                if exception and instr is checked:
                    self._exceptions[instr] = exception
                elif exception:
                    self._propagate(exception)
            elif instr.op is not ops.NAME:
                self.write(instr)
            elif self.debug:
                self.debug.assign(self, instr.get_attr(str), instr.args[0])

    # Calls.

    def _call(self, instr: Instr, block: Block) -> str | None:
        """Returns the name of the exception, if there may be one."""
        if instr.op is ops.CALL_C:
            signature = instr.get_attr(CFunction)
            callee = self.module.get_symbol(signature) if signature.name else self.pointer(instr.args[0])
            self._call_c(instr, signature, callee, instr.args if signature.name else instr.args[1:])
            return None
        if instr.op is ops.INVOKE_POINTER:
            return self._invoke(instr, self.pointer(instr.args[0]), instr.args[1:], instr.rep, may_throw=True)
        function, hint = instr.get_attr(Function), self.module.budget.get_inline_hint(self.function, block, instr)
        # A version calls the same version, not the dispatcher.
        callee = self.module.get_symbol(function, self._version, hint)
        if function.export:
            self._call_c(instr, function.export, callee, instr.args)
            return None
        return self._invoke(instr, callee, instr.args, function.result, function.may_throw, hint.value)

    def _call_c(self, instr: Instr, signature: CFunction, callee: str, args: Sequence[Value]) -> None:
        passed = ", ".join(
            f"{format_c_parameter(storage)} {self.narrow(arg, C_TYPE[storage])}"
            for storage, arg in zip(signature.params, args, strict=True)
        )
        call = f"call {format_c_result(signature)} {callee}({passed})"
        if signature.result is None:
            self.do(call)
        else:
            self.names[instr] = self.widen(self.define(call), C_TYPE[signature.result], signature.result)

    def _invoke(
        self, instr: Instr, callee: str, args: Sequence[Value], result: Rep, may_throw: bool, hint: str = ""
    ) -> str | None:
        type = format_result_type(result, may_throw)
        call = f"call {type} {callee}({', '.join(map(self.typed, args))}){hint}"
        if type == "void":
            self.do(call)
            return None
        returned = self.define(call)
        if not may_throw:
            self.names[instr] = returned
            return None
        if result is Rep.VOID:
            return returned
        self.names[instr] = self.define(f"extractvalue {type} {returned}, 0")
        return self.define(f"extractvalue {type} {returned}, 1")

    # Exceptions.

    def _propagate(self, exception: str) -> None:
        rest = self._new_label()
        self._escapes.append(f"[{exception}, %{self._label}]")
        succeeded = self.define(f"icmp eq i64 {exception}, 0")
        self.do(f"br i1 {succeeded}, label %{rest}, label %escape{self.weights([False, True])}")
        self._start(rest)

    def _throw(self, exception: str) -> None:
        if not self.function.may_throw:
            raise self.invalid("an exception leaves a function that may not throw")
        type = format_result_type(self.function.result, may_throw=True)
        if self.function.result is not Rep.VOID:
            exception = self.define(f"insertvalue {type} zeroinitializer, i64 {exception}, 1")
        self.do(f"ret {type} {exception}")

    # Terminators.

    def _terminate(self, instr: Instr) -> None:
        op, edges = instr.op, instr.edges
        if op is ops.JUMP or (op is ops.CHECK and instr.args[0] not in self._exceptions):
            self.do(f"br label %{self._follow(edges[0])}")
            if op is ops.CHECK:
                self._keep_handler(instr)
        elif op is ops.BRANCH:
            hint = f", !unpredictable {self.module.metadata.node('!{}')}" if instr.attr else ""
            condition = instr.args[0]
            if type(condition) is Instr and condition.op is ops.BNOT:  # The quick pipeline would compute it.
                condition, edges = condition.args[0], edges[::-1]
            self._fork(f"br i1 {self.operand(condition)}, label %{{}}, label %{{}}{hint}", edges)
        elif op is ops.CHECK:
            exception = self.names[instr] = self._exceptions[instr.args[0]]
            succeeded = self.define(f"icmp eq i64 {exception}, 0")
            self._fork(f"br i1 {succeeded}, label %{{}}, label %{{}}", edges, [False, True])
        elif op is ops.SWITCH:
            cases = " ".join(
                f"i64 {self.operand(Constant(case, Rep.INT))}, label %{{}}" for case in instr.get_attr(SwitchCases)
            )
            self._fork(f"switch i64 {self.operand(instr.args[0])}, label %{{}} [{cases}]", [edges[-1], *edges[:-1]])
        elif op is ops.RETURN:
            self._return(instr.args)
        elif op is ops.THROW:
            self._throw(self.operand(instr.args[0]))
        elif op is ops.UNREACHABLE:
            self.do("unreachable")
        else:
            raise self.invalid(f"{op} is not a machine op")

    def _keep_handler(self, check: Instr) -> None:
        """Emits the handler's edge from an unreachable block, so that the handler's phis stay complete."""
        self.names[check] = "0"
        self._start(self._new_label())
        self.do(f"br label %{self._follow(check.edges[1])}")

    def _follow(self, edge: Edge) -> str:
        if edge.target.params:
            pairs = zip(edge.target.params, edge.args, strict=True)
            passed = [self.narrow(arg, "i32") if param.is_int32 else self.operand(arg) for param, arg in pairs]
            self._arrivals[edge.target].append((self._label, passed))
        return self._labels[edge.target]

    def _fork(self, template: str, edges: Sequence[Edge], is_cold: Sequence[bool] = ()) -> None:
        """A phi node can't tell two edges from one block apart, so all but the first go by a block of their own."""
        labels: list[str] = []
        detours: list[tuple[str, Edge]] = []
        taken: set[Block] = set()
        for edge in edges:
            if edge.args and edge.target in taken:
                labels.append(self._new_label())
                detours.append((labels[-1], edge))
            else:
                labels.append(self._follow(edge))
                taken.add(edge.target)
        self.do(template.format(*labels) + self.weights(is_cold or [edge.target.cold for edge in edges]))
        for label, edge in detours:
            self._start(label)
            self.do(f"br label %{self._follow(edge)}")

    def _return(self, args: Sequence[Value]) -> None:
        function = self.function
        if function.export and function.export.result:
            type = C_TYPE[function.export.result]
            self.do(f"ret {type} {self.narrow(args[0], type)}")
        elif function.export or not args:
            self.do("ret i64 0" if function.may_throw else "ret void")
        elif function.may_throw:
            type = format_result_type(function.result, may_throw=True)
            pair = self.define(f"insertvalue {type} zeroinitializer, {self.typed(args[0])}, 0")
            self.do(f"ret {type} {pair}")
        else:
            self.do(f"ret {self.typed(args[0])}")
