"""Work and code grow in step with the source, and little of the runtime is reached. Nothing here is timed."""

import sys

import pytest
from harness import require_tool, run_command, run_jsvm, write_file

from jsvm import pipeline
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.ir.reachability import Reachable
from jsvm.options import Options

pytestmark = pytest.mark.usefixtures("working_directory")


@pytest.fixture(autouse=True)
def unverified(monkeypatch):
    monkeypatch.delenv("JSVM_VERIFY")


def compiled(source):
    path = str(write_file("main.js", source))
    options = Options(Target.parse(), main="main")
    return call_with_deep_stack(lambda: pipeline.compile_program(pipeline.load(path), options))


def cost(source):
    """The calls that the compiler makes, and the instructions that it leaves for LLVM."""
    calls = 0

    def count(frame, event, argument):
        nonlocal calls
        calls += 1

    def work():
        sys.settrace(count)
        return compiled(source)

    compilation = call_with_deep_stack(work)
    return calls, sum(function.size() for function in compilation.program.functions())


def repeated(count, template, separator="\n"):
    return separator.join(template.replace("#", str(number)) for number in range(count))


def many_functions(count):
    functions = repeated(count, "function f#(n) { let s = 0; for (let i = 0; i < n; i++) s += i * #; return s; }")
    return f"{functions}\nlet t = 1;\n{repeated(count, 't += f#(t % 7);')}\nconsole.log(t);"


def one_long_function(count):
    body = repeated(count, "if (x > #) y = (y * 3 + a[x & 1]) % 1001; else z += y ^ #;")
    function = f"function f(x, a) {{ let y = 1, z = 2; {body} return y + z; }}"
    return function + "for (const x of [1, 9]) console.log(f(x, [x]));"


def many_modules(count):
    for number in range(count):
        write_file(f"m{number}.js", f"exports.k = {number}; exports.f = function (x) {{ return x + exports.k; }};")
    return "let t = Math.random();" + repeated(count, "t += require('./m#.js').f(t);") + "console.log(t);"


def many_objects_on_one_line(count):
    objects = repeated(count, "var o#={v:#,k#:1,f(){return this.v+#}};t+=add(o#);", "")
    start = "var t=0,all=[];function add(o){all.push(o);return all[0].v}"
    return start + objects + "for(var o of all)t+=o.f();console.log(t)"


def long_sum(count):
    return f"const x = Math.random(); console.log({repeated(4 * count, 'x * #', ' + ')});"


def chain_of_else_ifs(count):
    return f"const x = Math.random(); {repeated(2 * count, 'if (x === #) console.log(#);', ' else ')}"


def table_of_rows(count):
    return f"let t = 0; for (const row of [{repeated(2 * count, '[#, {a: #.5}]', ',')}]) t += row[1].a; console.log(t);"


def many_reducers(count):
    reducers = repeated(count, "a#: (state, action) => ({ ...state, field#: action.value, last: 'a#' })", ",")
    loop = "for (const name in reducers) state = reducers[name](state, { value: 1 });"
    return f"const reducers = {{{reducers}}}; let state = {{}}; {loop} console.log(state.last);"


def many_classes(count):
    classes = repeated(count, "class C# { constructor(x) { this.x# = x; } size() { return this.x#?.size() + #; } }")
    return (
        f"{classes} let top; for (const C of [{repeated(count, 'C#', ',')}]) top = new C(top); console.log(top.size());"
    )


def many_registry_entries(count):
    entries = repeated(count, "define('e#', { k#: #, run(node) { return { parent: node, n: this.k# }; } });")
    start = "const registry = {}; function define(name, entry) { registry[name] = entry; }"
    return (
        f"{start} {entries} let node; for (const key in registry) node = registry[key].run(node); console.log(node.n);"
    )


def many_method_chains(count):
    line = "text += list.map((x) => x * #).filter((x) => x > #).sort((a, b) => b - a).join();"
    return f"const list = [3, 1, 2]; let text = ''; {repeated(count // 2, line)} console.log(text);"


SHAPES = [
    many_reducers,
    many_classes,
    many_registry_entries,
    many_method_chains,
    many_functions,
    one_long_function,
    many_modules,
    many_objects_on_one_line,
    long_sum,
    chain_of_else_ifs,
    table_of_rows,
]


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_source_costs_at_most_twelve_times_as_much(shape):
    compiled(shape(1))  # Imports and caches are not counted.
    for small, large in zip(cost(shape(20)), cost(shape(200)), strict=True):
        assert large <= 12 * small


def test_a_table_of_numbers_is_data():
    program = compiled(f"const t = [{repeated(20_000, '#', ',')}]; console.log(t[Math.random() * 9 | 0]);").program
    assert program.analysis.solver.work < 25_000
    assert sum(function.size() for function in program.functions()) < 200


def reached(source):
    return {function.name for function in Reachable(compiled(source).exports).functions}


def test_only_a_possible_format_reaches_formatting():
    assert "parseFloatPrefix" not in reached('for (const label of ["a", "b"]) console.log(label, "1", Math.random());')
    assert "parseFloatPrefix" in reached('for (const label of ["a", "%f"]) console.log(label, "1", Math.random());')


def test_copied_options_keep_their_types():
    source = """
        const options = Object.assign({}, { level: 6, name: "zip" }, { level: Math.random() });
        console.log(options.level * 2);"""
    assert "toNumber" not in {
        instance.name for instance in compiled(source).program.analysis.singletons.specializations
    }


def test_copying_a_large_table_reaches_no_methods():
    source = f"""
        class Vector {{ clone() {{ return new Vector(); }} unused() {{}} }}
        const table = {{ {repeated(50, "key#: new Vector()", ", ")} }}, copy = {{}};
        for (const key in table) for (const inner in table[key]) copy[inner] = table[key][inner]();
        for (const key in table) copy[key] = table[key].clone();
        console.log(typeof copy.key7.clone());"""
    assert "unused" not in {each.name for each in compiled(source).program.analysis.singletons.specializations}


def test_commonjs_exports_are_constants():
    write_file("library.js", "exports.size = exports.make = void 0; exports.size = 8; exports.make = () => 1;")
    write_file("function.js", "module.exports = (x) => x + 1;")
    analysis = compiled("console.log(require('./function.js')(require('./library.js').size));").program.analysis
    (log,) = (instance for instance in analysis.singletons.specializations if instance.name == "log")
    assert log.arguments[0].type.sole_number == 9


def test_errors_and_dense_arrays_need_no_generic_property_code(working_directory):
    source = """
        class Overflow extends Error {}
        const seen = [];
        export function add(x) { if (seen.push(x) > 9) throw new Overflow("full"); return seen[x] ?? 0; }
    """
    run_jsvm(write_file("errors.js", source))
    symbols = run_command(require_tool("nm"), "errors.js.o").stdout
    assert "describeFailure" in symbols
    assert not any(name in symbols for name in ("defineOwn", "addProperty", "parseDecimal", "findShortestDecimal"))


def test_hello_world_is_small(working_directory):
    require_tool("cc")
    run_jsvm(write_file("hello.js", 'console.log("Hello, world");'), "--emit", "exe", "-o", "hello")
    run_command(require_tool("strip"), "hello")
    assert (working_directory / "hello").stat().st_size < 34_000
