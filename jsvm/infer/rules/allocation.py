"""Rules for allocation, which decide how finely objects are told apart.

There is a class for each allocating instruction and prototype. In the runtime, and for arrays, there is one
for each specialization as well, so that each `new Map` or `a.map(f)` has its own element type. The specializations of a
user's class share one, unless the constructor makes state of its own; then the first few `new`s get one each.
"""

from collections.abc import Hashable, Sequence

from jsvm.infer import types
from jsvm.infer.analysis import Analysis, RuleTable
from jsvm.infer.intraprocedural.initial_shape import InitialShape
from jsvm.infer.objects import INDEX, AbstractObject
from jsvm.infer.specializations import Node, Specialization
from jsvm.infer.tuples import add_items
from jsvm.infer.types import Type
from jsvm.ir import model, ops
from jsvm.ir.cfg import find_reachable
from jsvm.ir.entities import FunctionInfo, Key

rule = RuleTable()

_MAX_CLASSES_PER_SITE = 48


def allocate(analysis: Analysis, node: Node, kind: int, prototypes: Type) -> list[AbstractObject]:
    heap, specialization = analysis.heap, node.specialization
    origin: Hashable = (node.instr, specialization.context)
    if specialization.is_runtime or kind != model.PLAIN:
        origin = node
    elif node.instr.op is ops.NEW_THIS and not specialization.body.is_compact:
        origin = (specialization.construction or ops.NEW_THIS, specialization.context)
    made = []
    parents: list[AbstractObject | None] = [*prototypes.ordered]
    if prototypes.kinds & model.NULL:
        parents.append(None)
    for prototype in parents:
        target = next((each for each in node.made.get(prototype, ()) if each.kind == kind), None)
        if target is None:
            # `p = Object.create(p)` would otherwise make classes without end.
            is_merged = len(node.made) >= _MAX_CLASSES_PER_SITE or _descends_from(prototype, node)
            # Unknown prototypes share a class, or each site would have one for every kind of object.
            is_unknown = prototype is not None and prototype.is_unknown
            key = (origin, kind, "unknown" if is_unknown else "merged" if is_merged else prototype)
            target = analysis.classes.get(key)
            if target is None:
                label = prototype.label.removesuffix(".prototype") if prototype else "Object"
                target = analysis.classes[key] = heap.new_object(kind, label)
            node.made.setdefault(prototype, []).append(target)
            target.creators[node] = None
            heap.add_prototypes(target, prototype.type if prototype else types.NULL)
        made.append(target)
    return list(dict.fromkeys(made))


def _descends_from(prototype: AbstractObject | None, node: Node) -> bool:
    ancestors = find_reachable([prototype] if prototype else [], lambda each: each.initial_prototypes.objects)
    return any(node in ancestor.creators for ancestor in ancestors)


def _start(analysis: Analysis, targets: Sequence[AbstractObject], shapes: Sequence[InitialShape]) -> Type:
    """Give the objects the keys of these shapes, which run one after another."""
    keys: set[Key] = set()
    order: list[Key] = []
    is_ordered = True
    for shape in shapes:
        if is_ordered:
            order += [key for key in shape.order if key not in keys]
        keys |= shape.keys
        is_ordered = is_ordered and shape.is_fully_ordered
    for target in targets:
        analysis.heap.limit_initial_keys(target, keys, order)
        target.initial_shapes = {*shapes} if target.initial_shapes is None else target.initial_shapes & {*shapes}
    return types.of_objects(targets)


def _get_own_shape(node: Node) -> InitialShape:
    return node.specialization.body.get_initial_shape(node.instr, node.block, node.position)


@rule(ops.NEW_OBJECT)
def _infer_new_object(analysis: Analysis, node: Node, prototypes: Type) -> Type:
    return _start(analysis, allocate(analysis, node, model.PLAIN, prototypes), [_get_own_shape(node)])


@rule(ops.NEW_THIS)
def _infer_new_this(analysis: Analysis, node: Node, prototypes: Type) -> Type:
    shapes = [_get_own_shape(node)]
    for constructor in reversed(_get_derived_constructors(analysis, node)):
        assert constructor.function_info is not None
        added = analysis.cloner.get_body(constructor.function_info, True).shape_after_super
        if added is None or not shapes[-1].is_only_returned:
            break
        shapes.append(added)
    return _start(analysis, allocate(analysis, node, model.PLAIN, prototypes), shapes)


def _get_derived_constructors(analysis: Analysis, node: Node) -> list[AbstractObject]:
    """The constructors that lead from new.target down to this base one, if that is certain."""
    chain: list[AbstractObject] = []
    current = analysis.solver.read(node.specialization.this).sole_object
    while current is not node.specialization.function:
        if current is None or current in chain or current.function_info is None or not current.function_info.is_class:
            return []
        if analysis.solver.read(current.is_foreign_target).kinds:
            return []
        chain.append(current)
        current = analysis.solver.read(current.prototypes).sole_object
    return chain


@rule(ops.CLOSURE)
def _infer_closure(analysis: Analysis, node: Node, scope: Type, prototypes: Type) -> Type:
    info = node.instr.get_attr(FunctionInfo)
    context = node.specialization.context
    key = node if "perSite" in info.tags and _is_called_by_the_program(node) else (info, context)
    function = analysis.classes.get(key)
    if function is None:
        function = analysis.classes[key] = analysis.heap.new_object(model.FUNCTION, str(info))
        function.function_info, function.context = info, context
    function.creators[node] = None
    analysis.heap.add_prototypes(function, prototypes.only(model.OBJECT | model.NULL))
    return _start(analysis, [function], [_get_own_shape(node)] if info.defines_prototype or info.is_runtime else [])


def _is_called_by_the_program(node: Node) -> bool:
    """Whether no per-site closure is among this node's callers. Nested ones would create unboundedly many classes."""
    specialization: Specialization | None = node.specialization
    while specialization is not None and specialization.is_runtime:
        if (
            specialization.function
            and specialization.function.function_info
            and "perSite" in specialization.function.function_info.tags
        ):
            return False
        specialization = specialization.creator
    return True


def new_list(analysis: Analysis, node: Node, elements: Type) -> Type:
    (array,) = allocate(analysis, node, model.ARRAY, analysis.heap.get_builtin("Array.prototype").type)
    if elements.kinds & ~model.HOLE:
        analysis.heap.store(array, INDEX, elements, model.DATA_FLAGS)
    return array.type


@rule(ops.ARRAY_OF)
def _infer_array_of(analysis: Analysis, node: Node, *elements: Type) -> Type:
    array = new_list(analysis, node, types.union(elements))
    add_items(analysis.solver, array.ordered[0], elements)
    return array


@rule(ops.REST_ARGUMENTS)
def _infer_rest_arguments(analysis: Analysis, node: Node) -> Type:
    specialization = node.specialization
    variables = (
        [specialization.any_argument]
        if specialization.arity is None
        else specialization.arguments[node.instr.get_attr(int) :]
    )
    return new_list(analysis, node, types.union(map(analysis.solver.read, variables)))


@rule(ops.NEW_ARRAY)
def _infer_new_array(analysis: Analysis, node: Node, prototypes: Type, length: Type) -> Type:
    made = allocate(analysis, node, node.instr.get_attr(int), prototypes)
    for array in made:
        array.may_outgrow_elements |= length.sole_number != 0
    return types.of_objects(made)


@rule(ops.MAY_RESIZE_BUFFERS)
def _infer_may_resize_buffers(analysis: Analysis, node: Node) -> Type:
    return types.FALSE.join(analysis.solver.read(analysis.heap.may_resize_buffers))


def get_typed_array_kinds(kind: Type) -> list[int]:
    """The kinds that the first argument of `new_typed_array` may name.

    A kind of BigInt array is passed as its name, so that merging the numeric kinds doesn't bring BigInts in.
    """
    kinds = [getattr(model, name) for name in sorted(kind.strings or ())]
    if kind.number is not None:
        return [int(kind.number), *kinds]
    return model.split_kinds(model.TYPED_ARRAY & ~model.BIGINT_ARRAY if kind.kinds & model.NUMBER else 0) + kinds


@rule(ops.NEW_TYPED_ARRAY, ops.NEW_TYPED_VIEW, ops.BORROW_TYPED_ARRAY)
def _infer_new_typed_array(
    analysis: Analysis, node: Node, kind: Type, prototypes: Type, length: Type, *view: Type
) -> Type:
    made = [each for one in get_typed_array_kinds(kind) for each in allocate(analysis, node, one, prototypes)]
    for array in made:
        is_constant = length.sole_number is not None and length.kinds == model.INTEGRAL32
        is_known = is_constant and not analysis.solver.read(analysis.heap.may_resize_buffers).kinds
        analysis.solver.add(array.length, length if is_known else types.INTEGER)
        array.viewed.update(dict.fromkeys(view[0].ordered if view else ()))
        array.is_borrowed = node.instr.op is ops.BORROW_TYPED_ARRAY
    return types.of_objects(made)
