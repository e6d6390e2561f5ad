"""Prints by how many KB the peak memory grows over a million calls with strings, arrays, records and handles."""

import resource
import sys
from array import array
from contextlib import suppress

import jsvm

js = jsvm.load(sys.argv[1])


def peak_after(rounds):
    for n in range(rounds):
        data = array("d", [n, 2])
        js.greet(f"caller {n}")
        js.narrowed(data)
        js.keep(data)
        js.reversed([n, 1])
        js.flip({"shown": True, "name": f"label {n}", "at": {"x": n, "y": 0}})
        js.counter(n)()
        js.Account("owner", lambda balance: None).deposit(n)
        with suppress(jsvm.JavaScriptError):
            js.fail(1)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1)


warm = peak_after(40_000)
print(peak_after(100_000) - warm)
