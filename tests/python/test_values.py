"""Nested declared types, dynamic values, packages by name, error details and Ctrl-C."""

import datetime
import os
import signal
import threading
import time
import weakref
from array import array
from collections import OrderedDict
from dataclasses import make_dataclass
from types import SimpleNamespace

import pytest
from harness import TESTS, write_file

import jsvm

ORDER = {
    "tier": "gold",
    "items": [{"sku": "a", "cents": 2**60, "tags": ["x"]}, {"sku": "b", "cents": 5}],
    "notes": None,
}


@pytest.fixture(scope="module")
def js():
    return jsvm.load(TESTS / "python" / "values.js", level=0)


def test_declared_types(js):
    assert js.relayOrder(ORDER, lambda order: order) == ORDER
    assert js.relayOrder({**ORDER, "notes": {"a": [1]}, "discount": 2}, dict)["notes"] == {"a": [1]}
    assert js.relayRows([[1, None], []], lambda rows: rows[::-1]) == [[], [1, None]]
    with pytest.raises(ValueError, match=r"field 'tier' of relayOrder.* must be one of 'standard', 'gold'"):
        js.relayOrder({**ORDER, "tier": "tin"}, dict)
    with pytest.raises(OverflowError, match="field 'cents' of item 0 of field 'items'"):
        js.relayOrder({**ORDER, "items": [{"sku": "a", "cents": 2**63}]}, dict)


def test_declared_types_take_other_objects_than_the_built_in_ones(js):
    class Text(str):
        __slots__ = ()

    item = SimpleNamespace(sku=Text("a"), cents=True, tags=iter(["x"]))
    order = js.relayOrder(OrderedDict(tier=Text("gold"), items=(item,)), lambda order: SimpleNamespace(**order))
    assert order == {"tier": "gold", "items": [{"sku": "a", "cents": 1, "tags": ["x"]}], "notes": None}


def test_declared_strings_hold_any_characters(js):
    text = "a\0\xe9\ud800\U0001f600"
    assert (js.pad(text), js.pad("\0")) == (text, "\0..")
    order = {**ORDER, "items": [{"sku": text, "cents": 1, "tags": ["\0", ""]}]}
    assert js.relayOrder(order, dict) == order


def test_keyword_and_optional_arguments(js):
    assert js.pad("a") == js.pad("a", None) == js.pad(text="a") == "a.."
    assert (js.pad("a", width=2), js.pad("a", data=array("B", [45]))) == ("a.", "a--")
    with pytest.raises(TypeError, match="missing the argument 'text'"):
        js.pad(width=2)
    with pytest.raises(TypeError, match="unexpected or repeated argument 'text'"):
        js.pad("a", text="b")


def test_dynamic_data(js):
    moment = datetime.datetime(2020, 1, 2, 3, 4, 5, 6000, datetime.UTC)
    data = {"a": [None, True, 1, -0.5, -(2**70)], "é\0\ud800😀": b"\0\1", "__proto__": {}, "at": moment, "": ""}
    assert js.identity(data) == data
    assert js.identity((OrderedDict(a=1), {2}, range(2), {1: bytearray(1)})) == [{"a": 1}, [2], [0, 1], {"1": b"\0"}]
    assert js.describe([1, "a", 2**53, moment, len]) == "number string bigint object function"
    assert js.shout("undeclared") == "UNDECLARED"
    assert js.identity(make_dataclass("Point", ["x"])([1])) == {"x": [1]}
    cycle = []
    cycle.append(cycle)
    with pytest.raises(RecursionError):
        js.identity(cycle)
    with pytest.raises(TypeError, match="can't be converted"):
        js.identity(object())


def test_handles_and_callables(js):
    counter = js.makeCounter()
    counter.step = 2
    assert repr(counter) == "<JavaScriptValue {count, step, seen}>"
    assert (counter.add().add().count, js.identity(counter)["count"], list(counter.seen)) == (4, 4, [2, 4])
    assert counter.map(lambda value: {"double": 2 * value}) == [{"double": 4}, {"double": 8}]
    assert counter.constructor().count == 0 and not hasattr(counter, "missing")
    add = counter.add
    assert [add().count for _ in range(2)] == [6, 8] and isinstance(add, jsvm.JavaScriptValue) and add.name == "add"
    with pytest.raises(ZeroDivisionError):
        counter.map(lambda value: value / 0)


def test_a_temporary_handle_lasts_until_javascript_has_read_it(js):
    counter = js.makeCounter().add()
    assert [each.count for each in counter.map(lambda: js.makeCounter().add().add())] == [2]


def test_a_callable_lives_while_javascript_holds_it(js):
    def get_answer():
        return 42

    counter, references = js.makeCounter().add(), weakref.WeakSet()
    counter.callback = lambda: 7
    counter.seen.add(get_answer)
    for _ in range(1000):
        references.add(callback := lambda: 1)
        js.describe([callback])
    assert len(references) < 300
    assert counter.callback() == 7 and counter.seen.has(get_answer)


def test_error_details(js):
    with pytest.raises(jsvm.JavaScriptError) as caught:
        js.failWithCode(7)
    assert caught.value.properties == {"code": 7}
    assert [line.split()[1] for line in caught.value.stack.splitlines()[1:]] == ["reject", "failWithCode"]


def test_ctrl_c_ends_an_endless_loop(js):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for _ in range(2):
            time.sleep(0.05)  # A call reinstalls jsvm's handler at most every 10 ms.
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            with pytest.raises(KeyboardInterrupt):
                js.spin(-1)
            signal.signal(signal.SIGINT, signal.default_int_handler)  # Which removes jsvm's handler.
    finally:
        signal.signal(signal.SIGINT, previous)
    assert js.spin(3) == 3


@pytest.mark.usefixtures("working_directory")
def test_a_package_by_name():
    write_file("node_modules/@shop/label/package.json", '{"main": "main.js"}')
    write_file(
        "node_modules/@shop/label/main.js",
        "module.exports = (text, { mark = '!' } = {}) => text + mark; module.exports.limits = { max: 3 };",
    )
    label = jsvm.load("@shop/label", level=0)
    assert (label("a"), label("a", mark="?"), label.limits) == ("a!", "a?", {"max": 3})
    assert label("b", {"mark": "."}) == "b." and label("é" * 9, **{}) == "é" * 9 + "!"
    with pytest.raises(jsvm.CompileError, match="absent"):
        jsvm.load("absent")
