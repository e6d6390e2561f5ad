"""Inference keeps the types of ordinary code beside code that loses them. These tests stop before specialisation."""

import pytest
from harness import write_file

from jsvm import pipeline
from jsvm.codegen.targets import Target
from jsvm.deep import call_with_deep_stack
from jsvm.ir import model, ops
from jsvm.options import Options

pytestmark = pytest.mark.usefixtures("working_directory")


class InferenceFinishedError(Exception):
    pass


@pytest.fixture
def infer_reads(monkeypatch):
    """Gives the types of the receiver and the result of each read of `name`, in the program that `entry` starts."""

    def stop(analysis, *_):
        raise InferenceFinishedError(analysis)

    def infer(entry, name):
        options = Options(Target.parse(), main="main")
        with pytest.raises(InferenceFinishedError) as finished:
            call_with_deep_stack(lambda: pipeline.compile_program(pipeline.load(str(entry)), options))
        nodes = (node for each in finished.value.args[0].singletons.specializations for node in each.nodes)
        reads = [node for node in nodes if node.instr.op is ops.GET and node.inputs[1].type.sole_key == name]
        assert reads
        return [(node.inputs[0].type, node.type) for node in reads]

    monkeypatch.setattr("jsvm.pipeline.specialise", stop)
    return infer


def is_number(values):
    return values.is_within(model.NUMBER)


def test_the_halves_of_a_pair_have_their_own_types(infer_reads):
    source = """
        const sizes = new Map([["a", { width: 1 }], ["b", { width: 2 }]]);
        for (const [name, size] of sizes) console.log(name + size.width);"""
    for receiver, result in infer_reads(write_file("main.js", source), "width"):
        assert receiver.is_within(model.PLAIN | model.UNDEFINED)
        assert is_number(result)


def test_dynamic_data_does_not_call_every_built_in(infer_reads):
    source = """
        const copy = (from, to, key) => { to[key + "s"] = from[key]; };
        const state = { position: 0, seen: [1, 2] };
        const data = [JSON.parse('{"a": [1]}'), [state.seen.splice(0, 1)], "text", {}];
        for (const from of data) for (const to of data) if (typeof to === "object") copy(from, to, String(from));
        Object.assign(state, { position: 1 });
        for (const each of data) if (each.accept) each.accept(state, data[0]);
        console.log(`${state.position}`);"""
    assert all(is_number(result) for _, result in infer_reads(write_file("main.js", source), "position"))


def test_transpiled_modules_keep_their_exports_apart(infer_reads):
    for index in range(150):
        write_file(
            f"module{index}.cjs",
            f"""Object.defineProperty(exports, "__esModule", {{ value: true }});
            exports.default = void 0;
            Object.defineProperty(exports, "default", {{ value: {{ size: {index} }} }});""",
        )
    helper = "function interop(e) { return e && e.__esModule ? e : { default: e }; }\n"
    uses = "".join(
        f"console.log(`${{interop(require('./module{index}.cjs')).default.size}}`);\n" for index in range(150)
    )
    assert all(
        result.sole_number is not None for _, result in infer_reads(write_file("main.cjs", helper + uses), "size")
    )
