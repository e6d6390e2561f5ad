"""A body from the cache is the one that lowering gives, and refers to its own library's functions and data."""

from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir.printer import format_function
from jsvm.ir.reachability import Reachable


def lower_core(key):
    """The library, all that `concat` reaches, and whether each body came from the cache."""
    core, cache_hits = CoreLibrary("linux", "x86_64"), set()
    bodies = core.use_body_cache(key)
    core.on_lowered = lambda _function, _name, is_cached: cache_hits.add(is_cached)
    reachable = Reachable([core.get_function("concat")])
    bodies.save()
    return core, reachable, cache_hits


def describe(reachable):
    functions = [(format_function(each), each.may_throw, each.effects) for each in reachable.functions]
    return functions, [(each.name, each.size) for each in reachable.data]


def test_cached_bodies_equal_lowered_ones(tmp_path):
    _, lowered, first_hits = lower_core(str(tmp_path))
    core, loaded, second_hits = lower_core(str(tmp_path))
    assert (first_hits, second_hits) == ({False}, {True})
    assert describe(loaded) == describe(lowered)
    assert {core.roots, core.get_data("STRING_SHAPE")} <= set(loaded.data)
    assert set(loaded.data).isdisjoint(lowered.data)
