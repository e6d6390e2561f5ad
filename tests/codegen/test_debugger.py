"""-g, as gdb sees it."""

import re

from harness import require_tool, run_command, run_jsvm, write_file

PROGRAM = """\
function square(x) {
  const product = x * x;
  return product;
}

export function area(radius) {
  return 3 * square(radius);
}
"""
HOST = "double area(double);\nint main(void) {\n  return area(4) != 48;\n}\n"


VALUES = """\
function show(value) {
  return typeof value;
}
const point = { x: 1.5, tags: ["a", , 2n ** 70n], row: [0.5, -1], bytes: new Int8Array([-3]), 7: null };
point.self = point;
for (const each of [0.1, 3, "text", "\u03c0r", undefined, true, point, show]) console.log(show(each));
console.log(Object.values(point).map((each) => each?.[0] ?? each?.[2]).length);
"""


def run_gdb(*commands, auto_load="off"):
    settings = ["set debuginfod enabled off", f"set auto-load python-scripts {auto_load}", "add-auto-load-safe-path /"]
    script = [word for command in commands for word in ("-ex", command)]
    script += [word for command in settings for word in ("-iex", command)]
    return run_command(require_tool("gdb"), "-nx", "-batch", *script, "./host", env={"LC_ALL": "C.UTF-8"}).stdout


def debug(level, *commands):
    run_jsvm(write_file("circle.js", PROGRAM), "-g", level)
    run_command(require_tool("cc"), "-g", write_file("host.c", HOST), "circle.js.o", "-lm", "-o", "host")
    return run_gdb(*commands)


def test_values_of_every_kind(working_directory):
    run_jsvm(write_file("values.js", VALUES), "-g", "-O0", "--emit", "exe", "-o", "host")

    def print_values(auto_load):
        shown = run_gdb("break show", "run", *["print value", "continue"] * 8, auto_load=auto_load)
        return re.findall(r"(?m)^\$\d+ = (.*)", re.sub(r"0x\w+", "ADDRESS", shown))

    variants = [("number", "0.10000000000000001"), ("number", "3")]
    variants += [("string", 'ADDRESS "text"'), ("string", 'ADDRESS "\u03c0r"')]
    variants += [("constant", "undefined"), ("constant", "true"), ("object", "ADDRESS"), ("function", "ADDRESS")]
    assert print_values("off") == [f"{{type = {name}, value = {value}}}" for name, value in variants]
    *primitives, point, function = print_values("on")
    assert (*primitives, function) == ("0.1", "3", '"text"', '"\u03c0r"', "undefined", "true", "[Function]")
    assert f'x: 1.5, tags: ["a", <empty>, {2**70}n], row: [0.5, -1], bytes: [-3]' in point
    assert "7: null" in point and "self: [Object]" in point


def test_breakpoint_variables_and_backtrace(working_directory):
    shown = debug("-O0", "break circle.js:3", "run", "print product", "print x", "backtrace")
    assert re.search(r"(?m)^3\s+return product;", shown)
    assert "$1 = 16\n$2 = 4\n" in shown
    frames = re.findall(r"(?m)^#\d+ +(?:0x\w+ in )?(\w+) .* at (\S+)$", shown)
    assert frames[:2] == [("square", "circle.js:3"), ("area", "circle.js:7")]
    assert frames[-1] == ("main", "host.c:3")


def test_optimised_code_keeps_its_lines(working_directory):
    assert re.search(r"(?m)^#0 .* at circle\.js:2$", debug("-O2", "break circle.js:2", "run", "backtrace"))
