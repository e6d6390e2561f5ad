"""Chooses the specialization of a function that serves a call.

A function is cloned for each *signature*, a coarse view of its arguments' types, up to a limit that falls with its
size. Some are cloned for each call site. Past a limit, callers share a general specialization. The limits apply to each
package apart, so that one package's clones never cost another its own.
"""

import os
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from typing import final

from jsvm.infer import types
from jsvm.infer.clones.contexts import Context
from jsvm.infer.clones.dormancy import add_caller, suspend_if_uncalled
from jsvm.infer.clones.unknown_calls import UnknownCalls
from jsvm.infer.objects import INDEX, AbstractObject
from jsvm.infer.saturation import Saturation
from jsvm.infer.specializations import Arguments, Body, CallSite, CloneBudget, Specialization
from jsvm.infer.types import Type
from jsvm.ir import model
from jsvm.ir.conversions import FLOAT_HINTS
from jsvm.ir.entities import FunctionInfo
from jsvm.ir.graph import Instr

MAX_DIRECT_TARGETS = 12
MAX_EXTRA_ARGUMENTS = 8
_MAX_LIKELY_TARGETS = 3
_MAX_INLINE_DEPTH = 6
_MAX_CLASSES_PER_CONSTRUCTOR = 4
_MAX_SETUP_COPIES = 200
_MAX_HELPER_CLONES = 64
# Sizes of bodies, in instructions.
_TINY, _SMALL, _MODERATE = 20, 60, 250
_MAX_COPIED_CONSTRUCTOR_SIZE = 100
_MAX_SETUP_SIZE = 1000
# To share a small built-in such as `push` would merge the types of all its callers.
_UNLIMITED = 1 << 30
# (the size of a body, the clones that it may have)
_CLONES = ((_TINY, _MAX_HELPER_CLONES), (_SMALL, 8), (_MODERATE, 4), (1000, 2))
_RUNTIME_CLONES = ((_SMALL, _UNLIMITED), (150, 24), (1000, 6))

_RECEIVER_KINDS = {"String": model.STRING, "Array": model.ARRAY, "Number": model.NUMBER}
_DATA = model.PLAIN | model.LIST
_SHARED, _GENERIC_ENTRY = "shared", "generic entry"


@final
class _CoarseKey:
    """The key of a clone for arguments of which little is known. A signature is a tuple, so this must not be."""

    def __init__(self, budget: CloneBudget, parts: tuple[Hashable, ...]) -> None:
        self.parts = (budget, *parts)

    def __eq__(self, other: object) -> bool:
        return type(other) is _CoarseKey and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)


def get_usual_receiver_kinds(method: AbstractObject) -> int:
    """A guarded call is made only for these, so that its clone needs no test of the receiver."""
    return _RECEIVER_KINDS.get(method.label.partition(".prototype.")[0], model.ANY) if method.is_builtin else model.ANY


def is_callable(function: AbstractObject, is_construct: bool) -> bool:
    return function.function_info is not None and (function.function_info.is_constructor or not is_construct)


@final
class _Family:
    """A function's specializations with one calling convention, each keyed by a site, a signature or a role."""

    def __init__(
        self, function: AbstractObject, info: FunctionInfo, body: Body, is_construct: bool, arity: int | None
    ) -> None:
        self.function, self.function_info, self.body = function, info, body
        self.is_construct, self.arity = is_construct, arity
        self.members: dict[Hashable, Specialization] = {}
        self.clone_counts: Counter[CloneBudget] = Counter()
        self.constructions: set[Instr] = set()  # The `new`s that get classes of their own.

    def share_similar_clone(self, signature: tuple[Hashable, ...]) -> Hashable:
        """Widen a clone that differs from `signature` only by flags and omitted arguments. Returns its key, or None."""
        for key in self.members:
            if isinstance(key, tuple) and all(map(_is_similar, key, signature, strict=True)):
                widened = tuple(new if _is_flag(old) else old for old, new in zip(key, signature, strict=True))
                if widened not in self.members:
                    self.rename_member(key, widened)
                return widened
        return None

    def rename_member(self, old_key: Hashable, new_key: Hashable) -> None:
        self.members[new_key] = member = self.members.pop(old_key)
        member.key = new_key

    @property
    def key_parameters(self) -> Collection[int]:
        """A helper such as `getOption(options, "name")` is cloned for each name, or it would mix all the options."""
        return self.body.key_parameters if self.body.size <= _SMALL and not self.function_info.is_runtime else ()

    def get_clone_limit(self) -> int:
        if self.key_parameters:
            return _MAX_HELPER_CLONES
        limits = _RUNTIME_CLONES if self.function_info.is_runtime else _CLONES
        return next((clones for max_size, clones in limits if self.body.size <= max_size), 0)

    def get_signature(self, this: Type, passed: list[Type]) -> tuple[Hashable, ...]:
        info, body = self.function_info, self.body
        numbers = [repr(each.sole_number) for each in passed if each.sole_number is not None]
        # So that `Math.sqrt(5)` is a constant.
        is_foldable = info.is_runtime and body.size <= _SMALL and len(numbers) == len(passed)
        parts = [_get_clone_key(each, info, body.size) for each in ([*passed, this] if body.uses_this else passed)]
        for index in self.key_parameters:
            if index < len(passed) and passed[index].sole_string is not None:
                parts[index] = passed[index].sole_string
        return (*parts, *numbers) if is_foldable else tuple(parts)


@final
class Cloner:
    def __init__(
        self,
        saturation: Saturation,
        start: Callable[[Specialization], None],
        clones_user_code: bool,
    ) -> None:
        """`start` reaches the entry of a new specialization."""
        solver = saturation.solver
        self._stubs = saturation.heap.stubs
        self._calls_escaped_stubs = False
        self._generic_callees: set[AbstractObject] = set()
        self._saturation = saturation
        self._reviewed: set[Specialization] = set()
        self.unknown_calls = {each: UnknownCalls(solver, self.call, each) for each in (False, True)}
        self._solver = solver
        self._start = start
        self._clones_user_code = clones_user_code
        self._families: dict[Hashable, _Family] = {}
        self._bodies: dict[tuple[FunctionInfo, bool, bool], Body] = {}
        self._budgets: dict[str, CloneBudget] = {}
        self._compact_constructors: dict[AbstractObject, bool] = {}

    def get_body(self, info: FunctionInfo, is_construct: bool, is_compact: bool = False) -> Body:
        key = (info, is_construct, is_compact)
        if key not in self._bodies:
            self._bodies[key] = Body(info.get_compact_construct_body() if is_compact else info.body(is_construct))
            self._bodies[key].is_compact = is_compact
        return self._bodies[key]

    def get_budget(self, package: str) -> CloneBudget:
        return self._budgets.get(package) or self._budgets.setdefault(package, CloneBudget())

    def merge_opaque_clones(self) -> bool:
        """Have the callers choose again, for each clone that was made before its arguments became opaque."""
        stale = [
            member
            for family in self._families.values()
            for key, member in family.members.items()
            if not isinstance(key, str | _CoarseKey) and member not in self._reviewed
            if self._is_opaque(family, [each.type for each in (*member.arguments, member.this)], member.budget)
        ]
        self._reviewed.update(stale)
        sites = [site for member in stale for site in member.callers]
        for site in sites:
            self._solver.schedule(site.node)
        return bool(sites)

    def may_call_as_unknown(self, method: AbstractObject) -> bool:
        """For a method of an escaped stub. Any unknown call can reach one that has a generic entry."""
        return self._calls_escaped_stubs or method in self._generic_callees

    def on_escape(self, escaped: AbstractObject) -> None:
        if escaped.function_info and (budget := self._find_own_budget(escaped.function_info)):
            budget.escaped_function_count += 1
        for is_construct, calls in self.unknown_calls.items():
            if is_callable(escaped, is_construct):
                calls.add_function(escaped)

    def call(
        self, site: CallSite, callees: dict[AbstractObject, Type], arguments: Arguments, is_construct: bool = False
    ) -> Type:
        """Call each function with the `this`, or new.target, that goes with it."""
        results = []
        callees = self._stubs.add_methods(callees, site.method_name)
        for function, this in callees.items():
            if function.is_unknown and function.kind == model.FUNCTION:
                site.is_generic = site.calls_unknown = True
                is_own_target = is_construct and site.node.instr.args[0] is site.node.instr.args[1]
                given = types.NOTHING if is_own_target else this
                self._calls_escaped_stubs |= not is_construct and site.method_name is None
                results.append(self.unknown_calls[is_construct].add_caller(site.node, given, arguments))
        callees = {function: this for function, this in callees.items() if is_callable(function, is_construct)}
        site.is_generic |= len(callees) > MAX_DIRECT_TARGETS
        previous, site.targets = site.targets, {}
        for old in previous.values():
            old.callers.pop(site, None)
        for function, this in callees.items():
            family = self._get_family(site, function, this, arguments, is_construct)
            key = self._choose_key(site, family, this, arguments, previous.get(function))
            target = site.targets[function] = family.members.get(key) or self._add_member(family, key, site)
            add_caller(target, site, self._solver)
            if site.is_generic:
                target.is_generic_entry = True
                self._generic_callees.add(function)
            results.append(self._pass_arguments(target, this, arguments))
        for old in previous.values():
            suspend_if_uncalled(old)
        return types.union(results)

    def call_likely_methods(
        self, site: CallSite, methods: list[AbstractObject], this: Type, arguments: Arguments
    ) -> Type:
        """For a call `o.name()` of the unknown function: also call `methods`, the functions with that name, if few.

        The compiled call tests for each of them first, and then calls it directly.
        """
        if not self._clones_user_code or site.node.may_run_once:
            return types.NOTHING
        if len(methods) > _MAX_LIKELY_TARGETS:
            methods = [each for each in methods if each.is_builtin][:_MAX_LIKELY_TARGETS]
        likely = site.likely = site.likely or CallSite(site.node)
        likely.is_speculative = True
        receivers = {
            each: this.only(get_usual_receiver_kinds(each)) for each in filter(self._is_worth_guarding, methods)
        }
        return self.call(likely, {method: part for method, part in receivers.items() if part.kinds}, arguments)

    def _is_worth_guarding(self, method: AbstractObject) -> bool:
        info = method.function_info
        return info is not None and not info.is_class and self.get_body(info, False).size <= _MODERATE

    def _pass_arguments(self, target: Specialization, this: Type, arguments: Arguments) -> Type:
        solver = self._solver
        if target.body.uses_this:
            solver.add(target.this, this)
        for index, variable in enumerate(target.arguments):
            solver.add(variable, arguments.at(index))
        if target.body.counts_arguments:
            solver.add(target.any_argument, types.union([*arguments.positional, arguments.rest or types.NOTHING]))
        # A function may return a variable whose type includes the hole, though its value is never one by then.
        return solver.read(target.result).without(model.HOLE)

    def _get_family(
        self, site: CallSite, function: AbstractObject, this: Type, arguments: Arguments, is_construct: bool
    ) -> _Family:
        info = function.function_info
        assert info is not None
        is_compact = is_construct and site.is_generic and self._is_compact_constructor(function, info)
        body = self.get_body(info, is_construct, is_compact)
        arity: int | None = body.formal_count
        if body.counts_arguments:
            is_long = len(arguments.positional) > body.formal_count + MAX_EXTRA_ARGUMENTS
            takes_vector = site.is_generic or arguments.rest is not None or is_long or "shared" in info.tags
            arity = None if takes_vector else len(arguments.positional)
        # Each class gets its own copy of a base constructor, which allocates for it.
        new_target = this.sole_object if is_construct and not site.is_generic else None
        name = (function, body, arity, new_target)
        if name not in self._families:
            self._families[name] = _Family(function, info, body, is_construct, arity)
        return self._families[name]

    def _is_compact_constructor(self, function: AbstractObject, info: FunctionInfo) -> bool:
        """Whether `new` is improbable, so that its generic entry should call the function rather than repeat it."""
        if function not in self._compact_constructors:
            is_method = any(isinstance(key, str) and key[:1].islower() for key in function.method_keys)
            is_compact = info.makes_prototype and (is_method or not self.get_body(info, False).uses_this)
            self._compact_constructors[function] = is_compact
        return self._compact_constructors[function]

    def _add_member(self, family: _Family, key: Hashable, site: CallSite) -> Specialization:
        caller, info, function = site.node, family.function_info, family.function
        member = Specialization(
            family.body, function, family.is_construct, family.arity, self._get_budget(family, site)
        )
        member.key, member.creator = key, caller.specialization
        member.construction = caller.instr if key is site else None
        is_startup = caller.may_run_once and not (info.is_runtime or family.is_construct or site.is_generic)
        member.may_run_once = info.runs_once or is_startup
        member.context = function.context
        if key is site and is_startup:
            member.context = Context(function.context, family.body.scope_records)
        member.is_startup = caller.is_startup
        member.is_setup = key is site and _is_setup_call(site, family)
        if family.body.is_specialized and not member.is_setup:
            member.charged_size = family.body.size
            member.budget.cloned_size += member.charged_size
            site.clones.append(member)
        elif not (info.is_runtime or family.body.is_specialized):
            member.budget.original_size += family.body.size
        family.body.is_specialized = True
        family.members[key] = member
        self._start(member)
        return member

    def _get_budget(self, family: _Family, site: CallSite) -> CloneBudget:
        """A runtime function is charged to the package that calls it."""
        return self._find_own_budget(family.function_info) or site.node.specialization.budget

    def _find_own_budget(self, info: FunctionInfo) -> CloneBudget | None:
        if info.is_runtime or info.span is None:
            return None
        return self.get_budget(_get_package_name(info.span.source.path))

    def _choose_key(
        self, site: CallSite, family: _Family, this: Type, arguments: Arguments, old: Specialization | None
    ) -> Hashable:
        """The key of the specialization to call. `old` is the one that the site called when its types were narrower."""
        info, body = family.function_info, family.body
        if site.is_generic:
            return _GENERIC_ENTRY
        if info.runs_once or "uncloned" in info.tags:
            return _SHARED
        passed = [arguments.at(index) for index in range(body.formal_count if family.arity is None else family.arity)]
        given = [*passed, this] if body.uses_this else passed
        is_saturated = any(each.saturated for each in given)
        if "shared" in info.tags:
            return _GENERIC_ENTRY if is_saturated else _SHARED
        budget = self._get_budget(family, site)
        has_known_function = any(each.kinds == model.FUNCTION and each.sole_object for each in passed)
        takes_callback = info.is_runtime and has_known_function and body.size <= _SMALL
        is_mixed = is_saturated and _has_contained_data(given, budget)
        if (is_saturated and budget.is_spent_for_unknowns and not is_mixed) or self._is_opaque(family, given, budget):
            is_cloned = body.size <= _TINY or takes_callback or (info.is_runtime and site.is_speculative)
            return _CoarseKey(budget, tuple(map(_get_coarse_key, given))) if is_cloned else _GENERIC_ENTRY
        if site in family.members or _is_setup_call(site, family):
            return site
        if not info.is_runtime and (site.is_speculative or (is_saturated and body.size > _SMALL)) and not is_mixed:
            return _GENERIC_ENTRY  # Most such functions escape, and one copy is then enough.
        can_afford = budget.can_afford(body, site.node.is_startup)
        if can_afford and not site.is_speculative and self._should_clone_per_site(site, family, passed):
            return site
        key = family.get_signature(this, passed)
        if info.is_runtime:
            key = (*key, budget)  # What it allocates would otherwise join one package's data to another's.
        if key in family.members:
            return key
        if not info.is_runtime and body.size > _SMALL and (similar := family.share_similar_clone(key)):
            return similar
        # The site's types only grow, so they cover those of any clone that it has called. One that is idle grows with
        # them.
        idle = (each for each in (old, *site.clones) if each and not each.callers and isinstance(each.key, tuple))
        if reused := next((each for each in idle if family.members.get(each.key) is each), None):
            family.rename_member(reused.key, key)
        elif not (can_afford or family.key_parameters) or family.clone_counts[budget] >= self._get_clone_limit(family):
            if takes_callback:
                return _CoarseKey(budget, tuple(map(_get_coarse_key, given)))
            if is_mixed:
                return _CoarseKey(budget, tuple(bool(each.saturated) for each in given))
            return _GENERIC_ENTRY if is_saturated else budget
        else:
            family.clone_counts[budget] += 1
        return key

    def _is_opaque(self, family: _Family, given: list[Type], budget: CloneBudget) -> bool:
        """Whether an argument may be an escaped object, once any property of those may hold anything."""
        if not self._saturation.is_polluted or _has_contained_data(given, budget):
            return False
        if any(each.saturated for each in given):
            return True
        # The program's own function gains from the class's layout, which is worth a copy but not a second one.
        is_shared = family.function_info.is_runtime or _GENERIC_ENTRY in family.members
        return is_shared and any(member.is_escaped for each in given for member in each.only(_DATA).objects)

    def _should_clone_per_site(self, site: CallSite, family: _Family, passed: list[Type]) -> bool:
        info, body, caller = family.function_info, family.body, site.node
        if info.is_runtime:
            is_inline = family.is_construct or "inline" in info.tags
            return is_inline and _may_nest(caller.specialization, family.function)
        if _is_made_by(caller.specialization, family.function):
            return False
        if not family.is_construct:
            is_setup = body.is_factory or (body.copies_properties and any(each.objects for each in passed))
            has_capacity = body.size <= _MAX_SETUP_SIZE and len(family.members) < _MAX_SETUP_COPIES
            return is_setup and has_capacity and caller.may_run_once
        if caller.may_run_once and caller.instr in caller.specialization.body.assigned_prototypes:
            return True  # `Derived.prototype = new Base()` needs a class of its own, to be a singleton.
        if not (self._clones_user_code and body.makes_own_state and body.size <= _MAX_COPIED_CONSTRUCTOR_SIZE):
            return False
        if len(family.constructions) < _MAX_CLASSES_PER_CONSTRUCTOR:
            family.constructions.add(caller.instr)
        return caller.instr in family.constructions

    def _get_clone_limit(self, family: _Family) -> int:
        return family.get_clone_limit() if family.function_info.is_runtime or self._clones_user_code else 0


def _has_contained_data(given: list[Type], budget: CloneBudget) -> bool:
    """Whether an argument has objects that would escape if the call shared a clone with unknown ones."""
    data = (each.only(_DATA).objects for each in given if not each.saturated)
    return not budget.has_collapsed and any(part and not any(each.is_escaped for each in part) for part in data)


def _is_setup_call(site: CallSite, family: _Family) -> bool:
    """Whether it sets up a class or a module's exports, where a shared clone would give each the members of all.

    Only code that is never cloned counts, so the copies are in proportion to the source, and need no budget.
    """
    info, caller = family.function_info, site.node.specialization
    if site.is_speculative:
        return False
    if caller.is_setup and caller.is_runtime:
        return "inline" in info.tags and _may_nest(caller, family.function)
    is_helper = "setup" in info.tags or family.body.wraps_module
    return is_helper and site.node.may_run_once and caller.key == _SHARED


def _get_package_name(path: str) -> str:
    """The npm package that holds a file, or "" for the user's own."""
    _, separator, rest = path.rpartition(f"node_modules{os.sep}")
    parts = rest.split(os.sep)
    return "/".join(parts[: 2 if rest.startswith("@") else 1]) if separator else ""


def _may_nest(caller: Specialization | None, function: AbstractObject) -> bool:
    """Whether another per-site copy of runtime code may be made here. Recursion would make unboundedly many."""
    for _ in range(_MAX_INLINE_DEPTH):
        if caller is None or not caller.is_runtime:
            return True
        if caller.function is function:
            return False
        caller = caller.creator
    return False


def _is_made_by(specialization: Specialization | None, function: AbstractObject) -> bool:
    """Whether the specialization is one of the same source function's, or was made for a call from one."""
    while specialization is not None and specialization.function_info is not function.function_info:
        specialization = specialization.creator
    return specialization is not None


def _get_clone_key(argument: Type, info: FunctionInfo, size: int) -> Hashable:
    """The part of an argument's type that tells clones apart."""
    kinds = argument.kinds & ~model.NULLISH or argument.kinds
    if kinds & model.BOOLEAN:
        kinds |= model.BOOLEAN
    if kinds & model.NUMBER:
        is_whole = info.is_runtime and not kinds & FLOAT_HINTS
        kinds = kinds | model.INTEGRAL32 | model.LIKELY_INTEGER if is_whole else kinds | model.NUMBER
    if argument.kinds == model.SYMBOL:
        return argument.symbols  # It is probably a key.
    if not argument.objects:
        return kinds
    if argument.saturated and argument.kinds & model.STRING:
        return None  # It may be almost anything, and one clone serves all such.
    # The kind of a typed array says all that matters; so, in a large function, does that of any data.
    relevant = model.FUNCTION if size > _MODERATE and not info.is_runtime else model.OBJECT & ~model.TYPED_ARRAY
    objects = argument.only(relevant).objects
    if info.is_runtime or size <= _SMALL:
        return kinds, objects
    return kinds, frozenset(_get_number_hint(each) or each for each in objects)


def _get_coarse_key(argument: Type) -> Hashable:
    if argument.kinds == model.FUNCTION:
        return argument.sole_object
    if argument.kinds == model.SYMBOL:
        return argument.symbols
    return next((kinds for kinds in (model.NUMBER, model.STRING, model.UNDEFINED) if argument.is_within(kinds)), None)


def _get_number_hint(array: AbstractObject) -> str | None:
    """Arrays that so far hold the same sort of number share a clone."""
    elements = array.fields[INDEX].values.type if array.kind == model.ARRAY and INDEX in array.fields else types.NOTHING
    if elements.kinds & model.NUMBER and elements.is_within(model.NUMBER | model.UNDEFINED | model.HOLE):
        return "fractions" if elements.kinds & FLOAT_HINTS else "integers"
    return None


def _is_flag(key: Hashable) -> bool:
    return isinstance(key, int) and not key & ~(model.NULLISH | model.BOOLEAN)


def _is_similar(first: Hashable, second: Hashable) -> bool:
    """Compares two clone keys. A number that shared a parameter with a flag would have to be boxed."""
    is_numeric = any(isinstance(each, int) and each & model.NUMBER for each in (first, second))
    return first == second or ((_is_flag(first) or _is_flag(second)) and not is_numeric)
