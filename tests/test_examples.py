"""Everything in examples/, built as its README says, and the CMake package."""

import json
import os
import shutil
import sys
import time

import pytest
from harness import JSVM, ROOT, TESTS, require_package, require_tool, run_command, run_jsvm, write_file


@pytest.fixture
def checkout(working_directory):
    """A copy of the examples, with their packages."""
    for name in "examples", "c_harness":
        shutil.copytree(ROOT / name, working_directory / name, ignore=shutil.ignore_patterns("node_modules"))
    (working_directory / "examples" / "node_modules").symlink_to(TESTS / "node_modules")
    return working_directory


def build_c_example(name):
    run_jsvm(f"examples/{name}/{name}.js", "-o", f"{name}.o", "--header", f"{name}.h")
    run_command(
        require_tool("cc"), "-Wall", "-Wextra", "-Werror", "-I.", f"c_harness/{name}.c", f"{name}.o", "-lm", "-o", name
    )
    return f"./{name}"


def configure(source, *options):
    settings = [f"-Djsvm_DIR={run_jsvm('--cmake-dir').stdout.strip()}", f"-DJSVM_COMMAND={';'.join(JSVM)}"]
    run_command(require_tool("cmake"), "-S", source, "-B", "build", *settings, *options)


def test_the_examples_ask_for_the_tested_versions():
    expected = json.loads((ROOT / "examples" / "package.json").read_text())["dependencies"]
    assert expected.items() <= json.loads((TESTS / "package.json").read_text())["devDependencies"].items()


def test_earcut(checkout):
    require_package("earcut")
    configure("examples/earcut")
    run_command("cmake", "--build", "build")
    assert run_command("build/triangulate").stdout == "8 triangles cover an area of 64\n"


def test_noise(checkout):
    require_package("simplex-noise")
    with open("noise.pgm", "wb") as image:
        run_command(build_c_example("noise"), stdout=image)
    script = """
        import { renderClouds } from "./examples/noise/noise.js";
        const pixels = new Uint8ClampedArray(256 * 192);
        renderClouds(pixels, 256, 7);
        console.log(Buffer.from(pixels).toString("hex"));
    """
    pixels = bytes.fromhex(run_command(require_tool("node"), write_file("reference.mjs", script)).stdout)
    assert len(set(pixels)) > 100
    assert (checkout / "noise.pgm").read_bytes() == b"P5\n256 192\n255\n" + pixels


def test_pricing(checkout):
    bulk, refused, member = run_command(build_c_example("pricing")).stdout.splitlines()
    assert bulk == "255.00 + 48.45 tax (offer: bulk)"
    assert refused.startswith("refused: ") and refused.endswith("RangeError: we don't ship to AQ")
    assert member == "18.98 + 1.90 tax (offer: member)"


def test_checkout(checkout):
    run_jsvm("examples/checkout/checkout.ts", "--instances", "-o", "checkout.o", "--header", "checkout.h")
    flags = ["-Wall", "-Wextra", "-Werror", "-I.", "-pthread"]
    run_command(require_tool("c++"), *flags, "c_harness/checkout.cpp", "checkout.o", "-o", "checkout")
    plain, discounted, failure = run_command("./checkout").stdout.splitlines()
    assert (plain, discounted) == ("1000", "900, gold: 200, coupon: 900")
    assert json.loads(failure) == {
        "name": "OrderError",
        "message": "ink has no quantity",
        "code": "E_QUANTITY",
        "stack": "OrderError: ink has no quantity\n"
        "    at priceItem (checkout.ts:36)\n    at priceOrder (checkout.ts:42)",
    }


def test_numpy():
    assert run_command(sys.executable, ROOT / "examples" / "numpy" / "heat.py").stdout.startswith("identical: True\n")


def test_custom_check():
    done = run_command(sys.executable, "check.py", "sample.js", cwd=ROOT / "examples" / "custom-check", status=1)
    assert [line for line in done.stdout.splitlines() if "warning" in line] == [
        "sample.js:4:7: warning: a fraction is compared exactly",
        "sample.js:1:25: warning: the divisor is not a constant",
    ]


@pytest.mark.parametrize(("generator", "program"), [("Unix Makefiles", "make"), ("Ninja", "ninja")])
def test_cmake_rebuilds_when_an_import_changes(working_directory, generator, program):
    def build():
        return "Compiling JavaScript" in run_command("cmake", "--build", "build").stdout, run_command(
            "build/main"
        ).stdout

    require_tool(program)
    project = """
        cmake_minimum_required(VERSION 3.20)
        project(answer C)
        find_package(jsvm REQUIRED)
        jsvm_add_library(answer "my answer.js" INSTANCES PREFIX my_ HEADER js/answer.h OPTIONS -O1)
        add_executable(main main.c)
        target_link_libraries(main PRIVATE answer)
    """
    write_file("my project/CMakeLists.txt", project)
    write_file(
        "my project/main.c",
        '#include <stdio.h>\n#include "js/answer.h"\nint main(void) { printf("%g", my_log(my_my_answer_js_new())); }',
    )
    write_file("my project/my answer.js", 'import { value } from "./value.js"; export const log = () => value;')
    value = write_file("my project/value.js", "export const value = 1;")
    configure("my project", "-G", generator)
    assert build() == (True, "1")
    assert build() == (False, "1")
    value.write_text("export const value = 2;")
    os.utime(value, (time.time() + 1,) * 2)  # Later than the object, however coarse the file system's clock.
    assert build() == (True, "2")


def test_the_benchmark_of_calls_runs():
    rows = run_command(sys.executable, ROOT / "benchmarks" / "calls" / "run.py", "--turns", "1").stdout.splitlines()[1:]
    assert len(rows) == 13 and all(float(row.split()[-1]) > 0 for row in rows)
