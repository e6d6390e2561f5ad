"""Saturation costs only the objects that escape, and `--explain` says where they did."""

import json

import pytest
from harness import run_jsvm, write_file

pytestmark = pytest.mark.usefixtures("working_directory")

# Any of its functions may be under any name, and be called with any other.
REGISTRY = "\n".join(
    [
        "const library = {};",
        "const define = (n, f) => Object.assign(library, { ['f' + n]: Object.assign(f, library) });",
        *(
            f"define({i}, (f, x) => x && library[f.link{i} ?? 'f' + (x % 100)]({{ link{i + 1}: null, f }}, x - 1));"
            for i in range(100)
        ),
        "console.log(`${library.f0(library, 500)}`);\n",
    ]
)
PARTICLES = """
const particles = Array.from({ length: 100 }, (_, i) => ({ x: i / 2, velocity: i / 8 }));
for (let step = 0; step < 100; step++) for (const particle of particles) particle.x += particle.velocity;
console.log(`${particles[99].x}`);
"""


def test_unrelated_code_keeps_its_types():
    done = run_jsvm("run", "--explain", write_file("main.js", REGISTRY + PARTICLES))
    assert done.stdout == "0\n1287\n"
    notes = [line for line in done.stderr.splitlines() if " note: " in line]
    assert "note: summary:" in notes[0]
    assert "note: saturated:" in notes[1]
    loop_notes = [note for note in notes if note.startswith(f"main.js:{REGISTRY.count('\n') + 3}:")]
    assert loop_notes
    assert not any("generic:" in note or "tagged:" in note for note in loop_notes)


def test_each_application_of_a_mixin_has_its_own_class():
    source = """
        const Counting = (Base) => class extends Base { count() { return this.step() + 1; } };
        class Whole { step() { return 1; } }
        class Half { step() { return 0.5; } }
        const A = Counting(Whole), B = Counting(Half);
        const a = new A(), b = new B();
        let total = Math.random() * 0;
        for (let i = 0; i < 1000; i++) total += a.count() + b.count();
        console.log(`${total}`);"""
    done = run_jsvm("run", "--explain", write_file("main.js", source))
    assert done.stdout == "3500\n"
    assert "generic:" not in done.stderr


def test_rows_of_a_large_table_share_a_class():
    rows = {f"kéy{index}": {"name": f"名{index}", "size": index} for index in range(1500)}
    write_file("rows.json", json.dumps(rows))
    source = """
        const rows = require("./rows.json");
        console.log(Object.keys(rows).map((key) => key + rows[key].name + rows[key].size).join());"""
    done = run_jsvm("run", "--explain", write_file("main.cjs", source))
    assert done.stdout == ",".join(f"{key}{row['name']}{row['size']}" for key, row in rows.items()) + "\n"
    assert "saturated:" not in done.stderr
