"""The job queue, as a host sees it: drained before the outermost call returns."""

import pytest

import jsvm

SOURCE = """
let count = 0;
const later = (action) => Promise.resolve().then(action);
later(() => (count = 10));

export async function add(a, b) { return a + (await later(() => b)); }
export async function reject(x) { if (await x) throw new RangeError("rejected"); return x; }
export function hang() { return new Promise((resolve) => count < 0 && resolve(1)); }
export function increment() { later(() => count++); return count; }
export function incrementAndThrow(x) { later(() => count++); if (x) throw new Error("thrown"); return x; }
export function leaveUnhandled() { later(() => { throw new Error("unhandled"); }); return 0; }
/** @param {() => number} callback */
export function nest(callback) { const before = count; callback(); return count - before; }
"""


@pytest.fixture(scope="module")
def module():
    return jsvm.compile(SOURCE)


def test_a_returned_promise_gives_its_outcome(module):
    assert module.add(2, 3) == 5
    with pytest.raises(jsvm.JavaScriptError, match="RangeError: rejected"):
        module.reject(1)
    with pytest.raises(jsvm.JavaScriptError, match="still pending"):
        module.hang()
    assert module.reject(0) == 0


def test_jobs_run_before_the_outermost_call_returns(module):
    start = module.increment()
    assert start >= 10
    with pytest.raises(jsvm.JavaScriptError, match="thrown"):
        module.incrementAndThrow(1)
    assert module.nest(module.increment) == 0
    assert module.increment() == start + 3


def test_an_unhandled_rejection_fails_that_call_alone(module):
    with pytest.raises(jsvm.JavaScriptError, match="unhandled"):
        module.leaveUnhandled()
    assert module.add(1, 1) == 2
