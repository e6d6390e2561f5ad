"""The runtime's built-ins against Node's, and against the lists in docs/language.md."""

import json
import re
from pathlib import Path

import pytest
from harness import ROOT, TESTS, require_tool, run_command

import jsvm
from jsvm import pipeline
from jsvm.core_compiler.library import CoreLibrary
from jsvm.ir import model, ops
from jsvm.ir.entities import StaticObject
from jsvm.lower.program import Program
from jsvm.regexp.static_patterns import StaticPatterns
from jsvm.syntax.modules.records import Import
from jsvm.syntax.modules.runtime_files import get_builtin_names, load_runtime_module, resolve_runtime_name
from jsvm.syntax.source import RUNTIME_DIRECTORY

MANUAL = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
VALUES = {"undefined", "NaN", "Infinity", "globalThis"}


def read_listed_names(heading):
    section = re.search(rf"^### {heading}\n(.*?)^#", MANUAL, re.MULTILINE | re.DOTALL)
    return set(re.findall(r"`([\w.]+)`", section[1]))


@pytest.fixture(scope="module")
def node_builtins():
    return json.loads(run_command(require_tool("node"), TESTS / "runtime" / "describe-builtins.mjs").stdout)


@pytest.fixture(scope="module")
def jsvm_builtins():
    """Each global, and each global's prototype, by path."""
    core = CoreLibrary("linux", "x86_64", 0)
    program = Program(pipeline.load("empty.js", text=""), core, StaticPatterns(core))
    objects = {name: program.builtin(name) for name in get_builtin_names() - VALUES}
    objects["TypedArray"] = objects["Int8Array"].prototype()
    prototypes = {f"{name}.prototype": each.member("prototype") for name, each in objects.items()}
    return objects | {path: member.value.value for path, member in prototypes.items() if member}


def get_members(holder):
    keys = [key for key in holder.list_member_keys() if not getattr(key, "is_private", False)]
    return {getattr(key, "description", key): holder.member(key) for key in keys}


def get_function(member):
    value = member.value and member.value.value
    return value if isinstance(value, StaticObject) and value.function_info else None


def always_traps(function):
    body = function.function_info.body(function.function_info.is_class)
    return body.entry.terminator.op is ops.TRAP


def is_supported(path):
    return path.split(".")[0] not in read_listed_names("Globals that trap")


def test_every_import_in_the_runtime_resolves():
    """Files are loaded lazily, so a stale import would fail only the programs that reach it."""
    unresolved = []
    for path in Path(RUNTIME_DIRECTORY).rglob("*.js"):
        module = load_runtime_module(path.relative_to(RUNTIME_DIRECTORY).as_posix())
        for entry in (*module.imports.values(), *module.exports.values()):
            if isinstance(entry, Import) and entry.name and entry.request.specifier.startswith("."):
                exported = get_builtin_names(resolve_runtime_name(module.source, entry.request.specifier))
                unresolved += [] if entry.name in exported else [f"{path.name}: {entry.name}"]
    assert not unresolved


def test_the_manual_lists_every_global(jsvm_builtins):
    working, trapping = read_listed_names("Globals that work"), read_listed_names("Globals that trap")
    assert working | trapping == get_builtin_names() and not working & trapping


def test_the_manual_lists_every_member_that_traps(jsvm_builtins):
    found = {
        f"{path}.{name}"
        for path, holder in jsvm_builtins.items()
        for name, member in get_members(holder).items()
        if is_supported(path)
        and name != "constructor"
        and (function := get_function(member))
        and always_traps(function)
    }
    assert found == read_listed_names("Members that trap")


def test_every_name_that_node_has_exists(jsvm_builtins, node_builtins):
    missing = [path for path in node_builtins if path not in jsvm_builtins]
    missing += [
        f"{path}.{name}"
        for path in node_builtins.keys() & jsvm_builtins
        for name in node_builtins[path].keys() - get_members(jsvm_builtins[path])
    ]
    assert not sorted(missing)


def test_no_name_exists_that_node_lacks(jsvm_builtins, node_builtins):
    shared = filter(is_supported, node_builtins.keys() & jsvm_builtins)
    assert not sorted(
        f"{path}.{name}" for path in shared for name in get_members(jsvm_builtins[path]).keys() - node_builtins[path]
    )


def test_members_have_the_same_attributes(jsvm_builtins, node_builtins):
    different = set()
    for path in filter(is_supported, node_builtins.keys() & jsvm_builtins):
        for name, member in get_members(jsvm_builtins[path]).items():
            function = get_function(member)
            description = {
                "isAccessor": bool(member.flags & model.IS_ACCESSOR),
                "writable": bool(member.flags & model.WRITABLE),
                "configurable": bool(member.flags & model.CONFIGURABLE),
                "length": function.function_info.length if function else None,
            }
            if description != node_builtins[path].get(name, description):
                different.add(f"{path}.{name}")
    assert different == read_listed_names("Members with other attributes")


@pytest.mark.filterwarnings("ignore::jsvm.CompileWarning")
def test_a_trap_inside_a_nested_join_leaves_no_state():
    module = jsvm.compile(
        """
        let traps = true;
        const list = [1, { toString: () => (traps ? globalThis.Atomics.pause() : "two") }];
        /** @returns {string} */
        export function text() { return list.join(); }
        export function stopTrapping() { traps = false; }
        """
    )
    with pytest.raises(jsvm.JavaScriptError, match="Atomics"):
        module.text()
    module.stopTrapping()
    assert module.text() == "1,two"


def test_weak_targets_are_collected_between_calls():
    module = jsvm.compile(
        """
        const references = [], kept = [], finalized = new Set();
        const registry = new FinalizationRegistry((index) => finalized.add(index));
        export function addTargets(count) {
          for (let i = 0; i < count; i++) {
            const index = references.length, target = new Array(1000).fill(index);
            references.push(new WeakRef(target));
            registry.register(target, index, target);
            if (index % 10 === 0) kept.push(target);
            if (index % 10 === 1) registry.unregister(target);
          }
          return references.slice(-count).filter((reference) => reference.deref()).length;
        }
        export const countAlive = () => references.filter((reference) => reference.deref()).length;
        export const countFinalized = () => finalized.size;
        export const countWrong = () => [...finalized].filter((index) => index % 10 < 2).length
          + kept.filter((target) => references[target[0]].deref() !== target).length;
        """
    )
    assert [module.addTargets(500) for _ in range(20)] == [500] * 20
    assert module.countAlive() < 5000 < module.countFinalized()
    assert module.countWrong() == 0


def test_built_ins_never_write_to_a_read_only_array():
    module = jsvm.compile(
        """
        /** @param {Readonly<Uint8Array>} bytes */
        export const encode = (bytes) => new TextEncoder().encodeInto("a", bytes).written;
        /** @param {Readonly<Uint8Array>} bytes */
        export const randomize = (bytes) => crypto.getRandomValues(bytes).length;
        """
    )
    zeros = bytes(16)
    assert (module.encode(zeros), module.randomize(zeros)) == (1, 16)
    assert not any(zeros)
