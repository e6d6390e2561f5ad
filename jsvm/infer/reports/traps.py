"""Reports the unsupported features that inference found reachable."""

from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.infer.analysis import Analysis
from jsvm.infer.specializations import Node, Specialization
from jsvm.ir import ops
from jsvm.lower.modules.statics import BODY_TAG, LOADER_TAG
from jsvm.syntax.source import Span

_MAX_LOCATIONS_LISTED = 3
_CODE_GENERATION_TAG = "generatesCode"

type _Locations = dict[str, dict[Span | None, None]]  # By feature.


def check_traps(analysis: Analysis) -> list[Diagnostic]:
    """The warnings for what may be reached. Raises `CompileError` if the top-level code must reach a trap."""
    singletons = analysis.singletons
    traps = [node for each in singletons.specializations for node in each.nodes if node.instr.op is ops.TRAP]
    locations = _group_by_feature(analysis, traps)
    if traps and (certain := _group_by_feature(analysis, _find_initialization_traps(analysis.initializer))):
        (feature, spans), *_ = certain.items()
        span = next(iter(spans))
        message = f"{feature} is not supported, and the top-level code always reaches it{_format_locations([span])}"
        del locations[feature]
        raise CompileError.at(span, message, notes=_list_features(locations))
    warnings = []
    if locations:
        count = sum(map(len, locations.values()))
        positions = "1 location" if count == 1 else f"{count} locations"
        message = f"an unsupported feature may be reached in {positions}; a call that gets there ends with an error"
        warnings.append(Diagnostic("warning", message, None, _list_features(locations)))
    code_generators = [
        singletons.get_source_span(caller)
        for each in singletons.specializations
        if _has_tag(each, _CODE_GENERATION_TAG)
        for caller in singletons.callers[each]
    ]
    if spans_found := list(dict.fromkeys(filter(None, code_generators))):
        message = (
            f"code can't be generated from strings, so this throws an EvalError{_format_locations([*spans_found])}"
        )
        warnings.append(Diagnostic("warning", message, spans_found[0]))
    return warnings


def _find_initialization_traps(initializer: Specialization) -> list[Node]:
    """If the top-level code can't finish, the traps that it ends in; none if the user's own `throw` may end it."""
    exits = _ExitFinder(initializer).find_exits(initializer) or []
    return [] if any(map(_is_own_throw, exits)) else [node for node in exits if node.instr.op is ops.TRAP]


class _ExitFinder:
    def __init__(self, initializer: Specialization) -> None:
        self._initializer = initializer
        self._exits: dict[Specialization, list[Node] | None] = {}

    def find_exits(self, function: Specialization) -> list[Node] | None:
        """None if `function` may return; or else the traps and throws that it ends in, its callees' included."""
        if function not in self._exits:
            self._exits[function] = None  # A recursive call is assumed to return.
            is_loader = function is self._initializer or _has_tag(function, LOADER_TAG)
            exits = self._find_failing_load(function) if is_loader else None
            self._exits[function] = self._follow_paths(function) if exits is None else exits
        return self._exits[function]

    def _find_failing_load(self, loader: Specialization) -> list[Node] | None:
        """Inference can't tell that a loader's path for a module that is already loaded is never the first."""
        for node in loader.nodes:
            for callee in _list_callees(node):
                is_module = _has_tag(callee, LOADER_TAG) or _has_tag(callee, BODY_TAG)
                if is_module and (exits := self.find_exits(callee)) is not None:
                    return exits
        return None

    def _follow_paths(self, function: Specialization) -> list[Node] | None:
        exits: dict[Node, None] = {}
        blocks = [function.body.function.entry]
        visited = set(blocks)
        for block in blocks:
            edges = block.instrs[-1].edges
            for node in map(function.variables.get, block.instrs):
                if not isinstance(node, Node):
                    break
                if node.instr.op is ops.RETURN:
                    return None
                if (node_exits := self._find_node_exits(node)) is not None:
                    exits.update(dict.fromkeys(node_exits))
                    edges = edges[1:] if block.instrs[-1].op is ops.CHECK else []  # Only its handler may follow.
                    break
            successors = [edge.target for edge in edges if edge in function.taken and edge.target not in visited]
            visited.update(successors)
            blocks += successors
        return list(exits)

    def _find_node_exits(self, node: Node) -> list[Node] | None:
        """Like `find_exits`, for one instruction."""
        if node.instr.op in (ops.TRAP, ops.THROW):
            return [node]
        if not node.is_blocking and (node.instr.op is not ops.CALL or any(s.calls_unknown for s in node.call_sites)):
            return None
        outcomes = [self.find_exits(callee) for callee in _list_callees(node)]
        if node.is_blocking or (len(outcomes) == 1 and outcomes[0] is not None):
            return [each for exits in outcomes for each in exits or ()]
        return None


def _list_callees(node: Node) -> list[Specialization]:
    return [callee for site in node.call_sites for callee in site.targets.values()]


def _has_tag(function: Specialization, tag: str) -> bool:
    return function.function_info is not None and tag in function.function_info.tags


def _is_own_throw(node: Node) -> bool:
    """Whether `node` is a `throw` statement in one of the user's files, rather than a rethrow that lowering added."""
    span = node.instr.span if node.instr.op is ops.THROW else None
    return span is not None and not span.source.is_dependency and span.text.startswith("throw")


def _group_by_feature(analysis: Analysis, traps: list[Node]) -> _Locations:
    locations: _Locations = {}
    for node in traps:
        locations.setdefault(node.instr.get_attr(str), {})[analysis.singletons.get_source_span(node)] = None
    return locations


def _list_features(locations: _Locations) -> list[Diagnostic]:
    return [
        Diagnostic("note", f"{feature} is not supported{_format_locations([*spans])}", next(iter(spans)))
        for feature, spans in locations.items()
    ]


def _format_locations(spans: list[Span | None]) -> str:
    """Empty for one location in the user's own files, which the diagnostic's span gives already."""
    names = list(dict.fromkeys(span.brief for span in spans if span))
    if len(names) <= 1 and not any(span and span.source.is_dependency for span in spans):
        return ""
    remainder = f" and {len(names) - _MAX_LOCATIONS_LISTED} more" if len(names) > _MAX_LOCATIONS_LISTED else ""
    return f" (at {', '.join(names[:_MAX_LOCATIONS_LISTED])}{remainder})"
