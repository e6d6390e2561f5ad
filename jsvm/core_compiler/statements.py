"""Type-checks a function's body and lowers it to SSA form, with cold blocks marked. Dead code is not checked."""

from collections.abc import Sequence
from typing import NamedTuple

from jsvm.core_compiler.expressions import ExpressionLowering, Library
from jsvm.core_compiler.files import CoreFile
from jsvm.core_compiler.types import I64, VALUE, VOID, Entity, Operand, Signature, Variable, get_known_integer
from jsvm.ir import ops
from jsvm.ir.attributes import SwitchCases
from jsvm.ir.cfg import find_incoming_edges
from jsvm.ir.graph import Block, CFunction, Constant, Edge, Function, Instr, Local
from jsvm.ir.ssa import promote_locals
from jsvm.syntax import ast
from jsvm.syntax.source import Span


class _JumpTarget(NamedTuple):
    """The targets of `break` and `continue`. None in `labels` matches a jump without a label."""

    labels: tuple[str | None, ...]
    after: Block
    continue_block: Block | None = None


class BodyLowering(ExpressionLowering):
    def __init__(self, library: Library, file: CoreFile, function: Function, signature: Signature) -> None:
        super().__init__(library, file, function)
        self._signature = signature
        self._jump_targets: list[_JumpTarget] = []

    def lower(self, node: ast.FunctionAST) -> None:
        self.builder.span = self.function.span
        for name, param, type in zip(node.params, self.function.params, self._signature.params, strict=True):
            self._declare(name, self._create_variable(Operand(param, type)))
        assert isinstance(node.body, ast.BlockStatement)
        self._lower_block(node.body.body)
        if self.builder.block is not None and self._signature.result is not VOID:
            raise self.error(node.id or node, f"this can end without returning {self._signature.result}")
        self.builder.terminate(ops.RETURN)
        promote_locals(self.function)
        _mark_cold_blocks(self.function)

    def _lower_block(self, statements: Sequence[ast.Statement]) -> None:
        self.scopes.append({})
        for statement in statements:
            self._lower_statement(statement)
        self.scopes.pop()

    def _lower_statement(self, node: ast.Statement, labels: tuple[str, ...] = ()) -> None:
        if self.builder.block is None:
            return
        self.builder.span = Span(self.file.source, node.start, node.end)
        match node:
            case ast.ExpressionStatement():
                self.lower_result(node.expression)
            case ast.VariableDeclaration(kind="let" | "const"):
                self._lower_declaration(node)
            case ast.IfStatement():
                self._lower_if(node)
            case ast.ReturnStatement():
                self._lower_return(node)
            case ast.BlockStatement():
                self._lower_block(node.body)
            case ast.ForStatement():
                self.scopes.append({})
                if isinstance(node.init, ast.VariableDeclaration):
                    self._lower_statement(node.init)
                elif node.init:
                    self.lower_result(node.init)
                self._lower_loop(node, labels, node.update)
                self.scopes.pop()
            case ast.WhileStatement() | ast.DoWhileStatement():
                self._lower_loop(node, labels)
            case ast.SwitchStatement():
                self._lower_switch(node)
            case ast.BreakStatement() | ast.ContinueStatement():
                self._lower_jump(node)
            case ast.LabeledStatement():
                after = self.function.new_block()
                self._jump_targets.append(_JumpTarget((node.label.name,), after))
                self._lower_statement(node.body, (*labels, node.label.name))
                self._jump_targets.pop()
                self._fall_through(after)
            case ast.ThrowStatement():
                self.builder.throw(self.lower_value(node.argument, VALUE))
            case ast.EmptyStatement():
                pass
            case _:
                raise self.error(node, "the core dialect has no such statement")

    def _fall_through(self, block: Block) -> bool:
        self.jump(block)
        return self.enter(block)

    def _lower_declaration(self, node: ast.VariableDeclaration) -> None:
        for declarator in node.declarations:
            if declarator.init is None:
                raise self.error(declarator, "a local needs an initialiser, which gives it its type")
            operand = self.lower_operand(declarator.init)
            self._declare(declarator.id, operand if node.kind == "const" else self._create_variable(operand))

    def _create_variable(self, initial: Operand) -> Variable:
        local = Local("", initial.type.rep)
        self.builder.emit(ops.WRITE, initial.value, attr=local)
        return Variable(local, initial.type)

    def _declare(self, name: ast.Expression, entity: Entity) -> None:
        if not isinstance(name, ast.Identifier):
            raise self.error(name, "the core dialect has no patterns or defaults")
        if self.scopes[-1].setdefault(name.name, entity) is not entity:
            raise self.error(name, f"'{name.name}' is declared twice")

    def _lower_return(self, node: ast.ReturnStatement) -> None:
        type = self._signature.result
        if type is not VOID:
            if node.argument is None:
                raise self.error(node, f"this must return {type}")
            self.builder.terminate(ops.RETURN, self.lower_value(node.argument, type))
            return
        if node.argument:
            result = self.lower_result(node.argument)
            if not isinstance(result, Operand) or result.type is not VOID:
                raise self.error(node.argument, "a void function returns no value")
        self.builder.terminate(ops.RETURN)

    def _lower_if(self, node: ast.IfStatement) -> None:
        then, otherwise, after = (self.function.new_block() for _ in range(3))
        self.branch_on(node.test, then, otherwise if node.alternate else after)
        for block, statement in ((then, node.consequent), (otherwise, node.alternate)):
            if statement and self.enter(block):
                self._lower_statement(statement)
                self.jump(after)
        self.enter(after)

    def _lower_loop(
        self,
        node: ast.ForStatement | ast.WhileStatement | ast.DoWhileStatement,
        labels: tuple[str, ...],
        update: ast.Expression | None = None,
    ) -> None:
        body, continue_block, after = (self.function.new_block() for _ in range(3))
        header = body
        if node.test and not isinstance(node, ast.DoWhileStatement):
            header = self.function.new_block()
            self._fall_through(header)
            self.branch_on(node.test, body, after)
        self._fall_through(body)
        self._jump_targets.append(_JumpTarget((None, *labels), after, continue_block))
        self._lower_statement(node.body)
        self._jump_targets.pop()
        if self._fall_through(continue_block):
            if isinstance(node, ast.DoWhileStatement):
                self.branch_on(node.test, body, after)
            elif update:
                self.lower_result(update)
            self.jump(header)
        self.enter(after)

    def _lower_switch(self, node: ast.SwitchStatement) -> None:
        subject = self.lower_value(node.discriminant, I64)
        bodies = [self.function.new_block() for _ in node.cases]
        default = after = self.function.new_block()
        targets: dict[int | str, Block] = {}
        known = get_known_integer(subject)
        known_string = subject.value if isinstance(subject, Constant) and isinstance(subject.value, str) else None
        for case, body in zip(node.cases, bodies, strict=True):
            if case.test is None:
                default = body
                continue
            constant = self.evaluate_constant(case.test, I64)
            label = get_known_integer(Constant(constant)) if known_string is None else constant
            if label is None or targets.setdefault(label, body) is not body:
                raise self.error(case.test, "each case needs an integer of its own")
        chosen = known if known_string is None else known_string
        if chosen is None:
            edges = [Edge(target) for target in (*targets.values(), default)]
            self.mark_reachable(*targets.values(), default)
            self.builder.terminate(ops.SWITCH, subject, edges=edges, attr=SwitchCases(map(int, targets)))
        else:
            self.jump(targets.get(chosen, default))
        self._jump_targets.append(_JumpTarget((None,), after))
        for case, body in zip(node.cases, bodies, strict=True):
            self._fall_through(body)
            self._lower_block(case.consequent)
        self._jump_targets.pop()
        self._fall_through(after)

    def _lower_jump(self, node: ast.BreakStatement | ast.ContinueStatement) -> None:
        label = node.label.name if node.label else None
        for exit in reversed(self._jump_targets):
            target = exit.after if isinstance(node, ast.BreakStatement) else exit.continue_block
            if target and label in exit.labels:
                self.jump(target)
                return
        raise self.error(node, "this `break` or `continue` has no target")


def _mark_cold_blocks(function: Function) -> None:
    """A block is cold if it throws or calls a cold function, or if all its predecessors or successors are cold."""
    blocks = function.blocks[1:]  # In reverse postorder.
    for block in reversed(blocks):
        leads_to_cold = bool(block.edges) and all(edge.target.cold for edge in block.edges)
        block.cold = block.cold or leads_to_cold or any(map(_is_rare, block.instrs))
    incoming = find_incoming_edges(function)
    warm = {function.entry}
    for block in blocks:
        if not block.cold and any(source in warm for source, _ in incoming[block]):
            warm.add(block)
        block.cold = block not in warm
    for block in warm:
        for instr in block.instrs:
            if instr.op is ops.INVOKE:
                instr.op = ops.INVOKE_HOT


def _is_rare(instr: Instr) -> bool:
    if instr.op is ops.CALL_C:
        return "cold" in instr.get_attr(CFunction).attributes
    return (
        instr.op is ops.THROW
        or instr.op is ops.UNREACHABLE
        or (instr.op is ops.INVOKE and instr.get_attr(Function).is_cold)
    )
