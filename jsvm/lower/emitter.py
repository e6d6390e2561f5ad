"""Emits generic IR, knowing nothing of syntax.

Forward control flow is backpatched: a *path* is a pending edge whose target block is not yet known. The target is
created only when paths are resumed, so dead code and empty branches emit no blocks. Each value's `kinds` are those
implied by syntax alone; tests and conversions that they make redundant are folded.
"""

from typing import Any

from jsvm.ir import model, ops
from jsvm.ir.attributes import Requirement
from jsvm.ir.builder import Builder
from jsvm.ir.entities import StaticError
from jsvm.ir.graph import UNDEFINED, Block, Edge, Function, Instr, Local, Rep, Value
from jsvm.lower import constants
from jsvm.lower.constants import FALSE, TRUE

_NOWHERE = Block()
_TRUTHY = model.ANY & ~(model.NULLISH | model.FALSE)
_FALSY = model.PRIMITIVE & ~(model.TRUE | model.SYMBOL)


class Path:
    """The end of an unfinished block, or else one `edge` of its branch.

    value: the value that it passes to the block where it is resumed.
    narrowing: the type refinement that the branch implies; it is emitted on the edge and written to `local`, if any.
    """

    __slots__ = ("block", "edge", "local", "narrowing", "value")

    def __init__(self, block: Block, edge: Edge | None, value: Value) -> None:
        self.block = block
        self.edge = edge
        self.value = value
        self.narrowing: Instr | None = None
        self.local: Local | None = None


type Paths = list[Path]
type Fork = tuple[Paths, Paths]  # The true paths and the false paths of a test.


class Emitter(Builder):
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self._latest: dict[Local, tuple[Block | None, Value]] = {}  # Each local's last value, and its block.

    def emit(self, op: ops.Op, *args: Value, attr: Any = None, rep: Rep | None = None, kinds: int = model.ANY) -> Instr:
        instr = Instr(op, args, attr, rep, self.span, (), kinds)
        if self.handler is not None:
            self.append(instr)
        elif self.block is not None:
            self.block.instrs.append(instr)
        return instr

    def read(self, local: Local, kinds: int = model.ANY) -> Value:
        latest = self._latest.get(local)
        if latest is None or latest[0] is not self.block:
            latest = self._latest[local] = self.block, self.emit(ops.READ, attr=local, kinds=kinds)
        return latest[1]

    def write(self, local: Local, value: Value) -> None:
        if self.block is not None:
            self.block.instrs.append(Instr(ops.WRITE, (value,), local))
            self._latest[local] = self.block, value

    # Paths

    def end_path(self, value: Value = UNDEFINED) -> Paths:
        block, self.block = self.block, None
        return [] if block is None else [Path(block, None, value)]

    def resume_paths(self, paths: Paths) -> Value:
        """Continue emitting at the merge point of `paths`, and return the merged value."""
        if len(paths) < 2:
            self.block = None
            return self._enter_path(paths[0]) if paths else UNDEFINED
        join = self.function.new_block(all(path.block.cold for path in paths))
        value = paths[0].value
        if any(path.value is not value for path in paths):
            value = join.add_param(kinds=0)
        for path in paths:
            args = [path.value] if join.params else []
            value.kinds |= path.value.kinds
            if path.edge is not None and path.narrowing is None:
                path.edge.target, path.edge.args = join, args
            else:
                self._enter_path(path)
                self.jump(join, *args)
        self.block = join
        return value

    def join_paths(self, paths: Paths, value: Value = UNDEFINED) -> Value:
        """Merge `paths` with the current path, which passes `value`."""
        return self.resume_paths(paths + self.end_path(value))

    def _enter_path(self, path: Path) -> Value:
        self.block = path.block
        if path.edge is not None:
            self.block = path.edge.target = self.function.new_block(path.block.cold)
        if path.narrowing is not None:
            self.block.instrs.append(path.narrowing)
            if path.local is not None:
                self.write(path.local, path.narrowing)
        return path.value

    def start_loop(self) -> Block:
        """Enter a new block, to which `jump` may lead back."""
        header = self.new_block()
        if self.block is not None:
            self.jump(header)
            self.block = header
        return header

    def mark_cold(self) -> None:
        if self.block is not None and self.block is not self.function.entry:
            self.block.cold = True

    # Tests

    def fork(self, condition: Value, value: Value = UNDEFINED) -> Fork:
        block = self.block
        truth = constants.get_truthiness(condition)
        if block is None or truth is not None:
            paths = self.end_path(value)
            return (paths, []) if truth else ([], paths)
        edges = Edge(_NOWHERE), Edge(_NOWHERE)
        self.terminate(ops.BRANCH, condition, edges=list(edges))
        return [Path(block, edges[0], value)], [Path(block, edges[1], value)]

    def fork_on_kind(self, value: Value, kinds: int, local: Local | None = None, keep: bool = True) -> Fork:
        """Each side rebinds `local` to the narrowed value, and passes it as the path's value if `keep`."""
        passed, failed = fork = self.fork(self.is_kind(value, kinds), value if keep else UNDEFINED)
        if passed and failed and (keep or local):
            for path, mask in ((passed[0], kinds), (failed[0], model.ANY & ~kinds)):
                self._set_narrowing(
                    path, Instr(ops.NARROW, [value], mask, None, self.span, (), value.kinds & mask), local
                )
        return fork

    def fork_on_truth(self, value: Value, local: Local | None = None, keep: bool = True) -> Fork:
        """As `fork_on_kind`, for a truthiness test."""
        passed, failed = fork = self.fork(value, value if keep else UNDEFINED)
        if passed and failed and (keep or local):
            for path, truth, mask in ((passed[0], True, _TRUTHY), (failed[0], False, _FALSY)):
                narrowing = Instr(ops.NARROW_TRUTH, [value], truth, None, self.span, (), value.kinds & mask)
                self._set_narrowing(path, narrowing, local)
        return fork

    def fork_on_property(self, local: Local, key: Value, loaded: Value, other: Value) -> Fork:
        """Tests `loaded === other`, where `loaded` is the property `key` of `local`, which each side narrows."""
        holder = self.read(local)
        passed, failed = fork = self.fork(self.emit(ops.STRICT_EQUAL, loaded, other, kinds=model.BOOLEAN))
        if passed and failed:
            for path, is_equal in ((passed[0], True), (failed[0], False)):
                narrowing = Instr(ops.NARROW_BY_PROPERTY, [holder, key, other], is_equal, None, self.span)
                self._set_narrowing(path, narrowing, local)
        return fork

    @staticmethod
    def _set_narrowing(path: Path, narrowing: Instr, local: Local | None) -> None:
        path.narrowing, path.local = narrowing, local
        if path.value is not UNDEFINED:
            path.value = narrowing

    @staticmethod
    def set_path_values(paths: Paths, value: Value) -> Paths:
        """Replace the value that each of `paths` passes."""
        for path in paths:
            path.value = value
            if path.local is None:
                path.narrowing = None
        return paths

    def is_kind(self, value: Value, kinds: int) -> Value:
        if not value.kinds & kinds:
            return FALSE
        return self.emit(ops.IS, value, attr=kinds, kinds=model.BOOLEAN) if value.kinds & ~kinds else TRUE

    def negate(self, value: Value) -> Value:
        truth = constants.get_truthiness(value)
        return self.emit(ops.NOT, value, kinds=model.BOOLEAN) if truth is None else constants.literal(not truth)

    def narrow(self, value: Value, kinds: int) -> Value:
        return self.emit(ops.NARROW, value, attr=kinds, kinds=kinds) if value.kinds & ~kinds else value

    # Errors

    def require(self, value: Value, kinds: int, message: str, error: int = model.TYPE_ERROR) -> Value:
        if not value.kinds & ~kinds:
            return value
        return self.emit(ops.REQUIRE, value, attr=Requirement(kinds, StaticError(error, message)), kinds=kinds)

    def throw_error(self, message: str, error: int = model.TYPE_ERROR) -> None:
        self.mark_cold()
        self.throw(constants.static_error(error, message))

    def throw_unless(self, condition: Value, message: str, error: int = model.TYPE_ERROR) -> None:
        passed, failed = self.fork(condition)
        self.resume_paths(failed)
        self.throw_error(message, error)
        self.resume_paths(passed)

    def new_handler(self) -> Edge:
        """An edge to a cold block, whose parameter is the exception."""
        block = self.function.new_block(cold=True)
        block.add_param()
        return Edge(block)

    def enter_handler(self, handler: Edge) -> Value:
        self.block = handler.target
        return handler.target.params[0]

    # Conversions and objects

    def to_number(self, value: Value) -> Value:
        return self.emit(ops.TO_NUMBER, value, kinds=model.NUMBER) if value.kinds & ~model.NUMBER else value

    def to_numeric(self, value: Value) -> Value:
        if not value.kinds & ~model.NUMERIC:
            return value
        kinds = model.NUMERIC if value.kinds & (model.BIGINT | model.OBJECT) else model.NUMBER
        return self.emit(ops.TO_NUMERIC, value, kinds=kinds)

    def to_string(self, value: Value) -> Value:
        return self.emit(ops.TO_STRING, value, kinds=model.STRING) if value.kinds & ~model.STRING else value

    def to_key(self, value: Value) -> Value:
        return self.emit(ops.TO_KEY, value, kinds=model.KEY) if value.kinds & (model.OBJECT | model.BIGINT) else value

    def increment(self, value: Value) -> Value:
        return self.emit(ops.ADD, value, constants.ONE, kinds=model.NUMBER)

    def get_property(self, receiver: Value, name: str) -> Value:
        return self.emit(ops.GET, receiver, constants.string(name))

    def get_prototype(self, value: Value) -> Value:
        return self.emit(ops.PROTOTYPE_OF, value, kinds=model.OBJECT | model.NULL)

    def new_array(self, *elements: Value) -> Value:
        return self.emit(ops.ARRAY_OF, *elements, kinds=model.ARRAY)
