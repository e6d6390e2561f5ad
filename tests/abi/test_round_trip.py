"""Random nested types go from JavaScript to C, back, through a callback and out again, and C prints them each time.

The C code follows the rules of docs/c-interface.md, and shares nothing with the compiler. JSVM_ROUND_TRIP_SEED picks
other types.
"""

import json
import os
import random
from typing import NamedTuple

import pytest
from harness import require_tool, run_command, run_jsvm, strip_nullability, write_file

TYPE_COUNT = 9
# For each: its C type, a statement that prints `{}`, and (JavaScript, printed) samples.
LEAVES = {
    "number": ("double", 'printf("%.17g", {})', [("0.5", 0.5), ("-3", -3)]),
    "boolean": ("bool", 'printf({} ? "true" : "false")', [("true", True), ("false", False)]),
    "bigint": ("int64_t", 'printf("%lld", (long long){})', [("-(2n ** 63n)", -(2**63)), ("2n ** 63n - 1n", 2**63 - 1)]),
    "Tier": ("Tier", 'printf("%d", {} == Tier_gold)', [('"standard"', 0), ('"gold"', 1)]),
    "string": (None, 'printf("\\"%s\\"", {})', [('""', ""), ('"é😀"', "é😀")]),
    "unknown": (None, 'printf("%s", {})', [("({ a: [1] })", {"a": [1]}), ('"text"', "text")]),
}


class Type(NamedTuple):
    kind: str  # A key of LEAVES, or "Int16Array", "list", "nullable" or "record".
    text: str
    parts: tuple = ()

    @property
    def inner(self):
        return self.parts[0] if self.kind == "nullable" else self

    @property
    def is_text(self):
        return self.inner.kind in ("string", "unknown")

    @property
    def is_array(self):
        return self.inner.kind in ("list", "Int16Array")


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.typedefs = ['"standard" | "gold"} Tier']

    def make_type(self, depth, kinds=("leaf", "list", "nullable", "record")):
        kind = self.random.choice(kinds) if depth else "leaf"
        if kind == "leaf":
            kind = self.random.choice([*LEAVES, "Int16Array"])
            return Type(kind, kind)
        if kind == "nullable":
            inner = self.make_type(depth - 1, ("leaf", "list", "record"))
            return Type(kind, f"({inner.text} | {self.random.choice(['null', 'undefined'])})", (inner,))
        if kind == "list":
            inner = self.make_type(depth - 1)
            return Type(kind, f"{inner.text}[]", (inner,))
        fields = tuple(self.make_type(depth - 1) for _ in range(self.random.randint(1, 4)))
        marks = ["?" * (each.kind == "nullable" and self.random.random() < 0.5) for each in fields]
        members = ", ".join(f"f{index}{marks[index]}: {each.text}" for index, each in enumerate(fields))
        self.typedefs.append(f"{{ {members} }}}} Record{len(self.typedefs)}")
        return Type(kind, f"Record{len(self.typedefs) - 1}", fields)

    def make_value(self, declared):
        """Its JavaScript, and what C is to print."""
        if declared.kind in LEAVES:
            return self.random.choice(LEAVES[declared.kind][2])
        if declared.kind == "nullable":
            return ("null", None) if self.random.random() < 0.3 else self.make_value(declared.inner)
        if declared.kind == "Int16Array":
            numbers = [-7, 300, 5][: self.random.randrange(4)]
            return f"new Int16Array({numbers})", numbers
        is_list = declared.kind == "list"
        items = [self.make_value(each) for each in declared.parts * (self.random.randrange(4) if is_list else 1)]
        texts = ", ".join(text if is_list else f"f{index}: {text}" for index, (text, _) in enumerate(items))
        return f"[{texts}]" if is_list else f"({{ {texts} }})", [printed for _, printed in items]


def format_printer(declared, value, length, flag, depth=0):
    """C statements that print a value as JSON, with a record as an array."""
    if declared.kind == "nullable":
        present = format_printer(declared.inner, value, length, flag, depth)
        return f'if ({value if declared.is_text else flag}) {{ {present} }} else printf("null");'
    if declared.kind in LEAVES:
        return LEAVES[declared.kind][1].format(value) + ";"
    if declared.kind == "record":
        fields = [
            format_printer(each, f"{value}.f{index}", f"{value}.f{index}_length", f"{value}.has_f{index}", depth)
            for index, each in enumerate(declared.parts)
        ]
        return 'printf("[");' + 'printf(",");'.join(fields) + 'printf("]");'
    index = f"i{depth}"
    item = f"{value}[{index}]"
    if declared.kind == "Int16Array":
        body = f'printf("%d", {item});'
    elif (element := declared.parts[0]).is_array:
        body = format_printer(element, f"{item}.data", f"{item}.length", f"{item}.has_data", depth + 1)
    else:
        is_wrapped = element.kind == "nullable" and not element.is_text
        body = format_printer(element, item + ".value" * is_wrapped, "", f"{item}.has_value", depth + 1)
    loop = f'for (size_t {index} = 0; {index} < {length}; {index}++) {{ if ({index}) printf(","); {body} }}'
    return f'printf("["); {loop} printf("]");'


def format_test(declared, number, header):
    """A callback that prints its argument and returns it, and a function that makes the round trip."""
    inner = declared.inner

    def format_free(name, value):
        return f"{name}_free({value});" if f"{name}_free(" in header else ""

    if declared.is_array:
        element = header.split(f"*make{number}(")[0].rpartition("\n")[2].strip()
        each = "free({0}[i]);" if element == "char *" else format_free(element, "&{0}[i]")
        signature = f"const void *echo{number}(const void *data, size_t p_length, size_t *length, void *context)"
        callback = f"{element} *p = (void *)data; PRINT(p) *length = p_length; return p;"
        printer = format_printer(declared, "V", "V##_length", "V")
        body = f"size_t a_length, b_length; {element} *a = make{number}(&a_length);"
        body += f"{element} *b = relay{number}((void *)a, a_length, (void *)echo{number}, NULL, &b_length);"
        free = f"for (size_t i = 0; i < {{0}}_length; i++) {{{{ {each} }}}} free({{0}});"
    elif inner.kind == "record" or (declared.kind == "nullable" and not declared.is_text):
        name, is_nullable = inner.text if inner.kind == "record" else LEAVES[inner.kind][0], inner is not declared
        signature = f"bool echo{number}(const {name} *p, {name} *result, void *context)"
        callback = "PRINT(p) if (p) *result = *p; return p;"
        printer = format_printer(declared, "(*V)", "", "V")
        absent = " ? &{0}_value : NULL" if is_nullable else ", &{0}_value"
        body = f"{name} a_value, b_value, *a = (make{number}(&a_value){absent.format('a')}), "
        body += f"*b = (relay{number}(a, (void *)echo{number}, NULL, &b_value){absent.format('b')});"
        free = format_free(name, "{0}")
    else:
        name = LEAVES[inner.kind][0] or "const char *"
        signature, callback = f"{name} echo{number}({name} p, void *context)", "PRINT(p) return p;"
        printer = format_printer(declared, "V", "", "")
        body = f"{name} a = make{number}(); {name} b = relay{number}(a, echo{number}, NULL);"
        free = "free((void *){0});" * declared.is_text
    return (
        f'#define PRINT(V) {printer} puts("");\nstatic {signature} {{ {callback} }}\n'
        f"static void test{number}(void) {{ {body} PRINT(a) PRINT(b) {free.format('a')} {free.format('b')} }}\n"
        "#undef PRINT\n"
    )


@pytest.mark.usefixtures("working_directory")
@pytest.mark.parametrize("machine", ["native", "arm64"])
def test_round_trip(machine):
    generator = Generator(f"{machine} {os.environ.get('JSVM_ROUND_TRIP_SEED', 0)}")
    types = [generator.make_type(1 + number % 3) for number in range(TYPE_COUNT)]
    values = [generator.make_value(each) for each in types]
    lines = [f"/** @typedef {{{text} */" for text in generator.typedefs]
    for number, (declared, (value, _)) in enumerate(zip(types, values, strict=True)):
        text = declared.text
        lines.append(f"/** @returns {{{text}}} */ export const make{number} = () => {value};")
        lines.append(f"/** @param {{{text}}} value @param {{(p: {text}) => {text}}} echo @returns {{{text}}} */")
        lines.append(f"export const relay{number} = (value, echo) => echo(value);")
    source = write_file("trip.js", "\n".join(lines))

    if machine == "native":
        run_jsvm(source, "-o", "trip.o", "--header", "trip.h", env={"JSVM_GC_STRESS": "1"})
        compiler, runner = [require_tool("cc"), "-fsanitize=address"], []
    else:
        run_jsvm(source, "-O1", "-o", "trip.o", "--header", "trip.h", "--target", "aarch64-linux-gnu")
        compiler, runner = [require_tool("aarch64-linux-gnu-gcc"), "-static"], [require_tool("qemu-aarch64")]
    header = strip_nullability(source.with_suffix(".h").read_text())
    tests = "".join(format_test(each, number, header) for number, each in enumerate(types))
    calls = "".join(f"test{number}();" for number in range(TYPE_COUNT))
    write_file(
        "trip.c", f'#include <stdio.h>\n#include <stdlib.h>\n#include "trip.h"\n{tests}int main(void) {{ {calls} }}'
    )
    run_command(*compiler, "-std=c99", "trip.c", "trip.o", "-lm", "-o", "trip")
    done = run_command(*runner, "./trip")
    assert done.stderr == ""
    assert [json.loads(line) for line in done.stdout.splitlines()] == [each for _, each in values for _ in range(3)]
