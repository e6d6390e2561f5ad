"""npm libraries, unchanged. Each driver in tests/libraries must print its .out file, which Node wrote."""

import sys

import pytest
from harness import (
    TESTS,
    expect_recorded_output,
    list_programs,
    require_package,
    require_tool,
    run_as_executable,
    run_jsvm,
    write_file,
)

DRIVERS = list_programs(TESTS / "libraries")


def each(drivers):
    return pytest.mark.parametrize("driver", drivers, ids=lambda driver: driver.stem)


@pytest.fixture(autouse=True)
def packages():
    require_package("earcut")


@each(DRIVERS)
def test_default(driver):
    expect_recorded_output(run_jsvm("run", driver), driver)


@each(DRIVERS)
def test_unoptimised(driver):
    expect_recorded_output(run_jsvm("run", "-O0", driver), driver)


@each(DRIVERS[::7])
def test_executable(driver, tmp_path):
    require_tool("cc")
    expect_recorded_output(run_as_executable(driver, tmp_path), driver)


def test_one_function_of_a_library_stays_small(tmp_path):
    (tmp_path / "node_modules").symlink_to(TESTS / "node_modules")
    wrapper = tmp_path / "ease.mjs"
    wrapper.write_text('import { easeBounce } from "d3-ease";\nexport const bounce = (t) => easeBounce(t);\n')
    run_jsvm(wrapper)
    assert (tmp_path / "ease.mjs.o").stat().st_size < 8192


def test_a_library_falls_back_on_its_own_code(tmp_path):
    """It tests for the host's features as it would in a browser."""
    library = """
        let crypto = global.previousCrypto;
        try { crypto = require("crypto"); } catch (error) {}
        const encoder = typeof TextEncoder !== "undefined" && new TextEncoder();
        exports.size = (text) => (encoder ? encoder.encode(text).length : text.length);"""
    write_file(tmp_path / "node_modules" / "careful" / "index.js", library)
    assert (
        run_jsvm("run", write_file(tmp_path / "main.js", 'console.log(require("careful").size("abc"));')).stdout
        == "3\n"
    )


def test_process_describes_the_target_to_a_library(tmp_path):
    library = """const alias = process || {};
        let release = "browser";
        try { release = process.release.name; } catch {}
        for (const key of ["platform"]) exports.platform = process[key];
        exports.rest = [process.version.split(".")[0], alias.env.MODE, alias.stdout.isTTY, process.browser, release];
        exports.getDirectory = () => process.cwd();"""
    write_file(tmp_path / "node_modules" / "hosted" / "index.js", library)
    main = """const hosted = require("hosted");
        console.log(`${hosted.platform} ${hosted.rest.map(String).join(" ")} ${typeof process}`);
        if (Math.random() < 2) hosted.getDirectory();"""
    done = run_jsvm("run", "-O0", "--env", "MODE=test", write_file(tmp_path / "main.js", main), status=1)
    assert done.stdout == f"{sys.platform} v26 test undefined undefined browser undefined\n"
    assert "warning" in done.stderr and "index.js:6: process.cwd is not supported" in done.stderr


def test_a_host_global_is_a_trap_only_when_a_library_calls_it(tmp_path):
    library = """const schedule = setTimeout;
        let encoded = "fallback";
        try { encoded = Buffer.from("a"); } catch {}
        globalThis.fetch = () => "polyfill";
        exports.describe = (value) => `${typeof schedule} ${Buffer.isBuffer(value)} ${value instanceof URL} ${encoded}`;
        exports.load = () => fetch();
        exports.isUrl = (text) => { try { return !!new URL(text); } catch { return false; } };"""
    write_file(tmp_path / "node_modules" / "hosted" / "index.js", library)
    main = """const hosted = require("hosted");
        console.log(`${hosted.describe({})} ${hosted.load()}`);
        if (Math.random() < 2) hosted.isUrl("a:b");"""
    done = run_jsvm("run", "-O0", write_file(tmp_path / "main.js", main), status=1)
    assert done.stdout == "function false false fallback polyfill\n"
    assert "index.js:7: URL" in done.stderr


def test_a_required_node_module_is_a_trap_only_where_a_library_uses_it(tmp_path):
    library = """const util = require("util"), { join, posix: { sep } } = require("node:path");
        var fs = __importDefault(require("fs")), read = fs.default.readFileSync;
        function __importDefault(exports) { return { default: exports }; }
        exports.format = (value) => value > 0 ? `${value}` : value < 0 ? read(join(sep)) : util.inspect(value);"""
    write_file(tmp_path / "node_modules" / "formats" / "index.js", library)
    main = 'for (const value of [1, 0]) console.log(require("formats").format(value));'
    done = run_jsvm("run", "-O0", write_file(tmp_path / "main.js", main), status=1)
    assert done.stdout == "1\n"
    assert "index.js:4: the module 'util'" in done.stderr


def test_a_computed_require_of_a_missing_file_throws(tmp_path):
    library = """exports.load = function (name) {
        const load = require;
        try { return load("./locale/" + name); } catch (error) { return error.code; }
    };"""
    write_file(tmp_path / "node_modules" / "dates" / "index.js", library)
    write_file(tmp_path / "node_modules" / "dates" / "locale" / "en-gb.js", "")
    main = 'for (const name of ["en", "en-us.js", "en-gb.js"]) console.log(require("dates").load(name));'
    done = run_jsvm("run", "-O0", write_file(tmp_path / "main.js", main), status=1)
    assert done.stdout == "MODULE_NOT_FOUND\n" * 2
    assert "require() of a computed name" in done.stderr


def test_a_default_intl_object_is_a_trap_only_when_a_library_uses_it(tmp_path):
    library = """const segmenter = new Intl.Segmenter(), { locale } = Intl.DateTimeFormat().resolvedOptions();
        exports.split = (text) => text.length > 1 ? segmenter.segment(text) : locale;"""
    write_file(tmp_path / "node_modules" / "widths" / "index.js", library)
    main = 'for (const text of ["a", "ab"]) console.log(require("widths").split(text));'
    done = run_jsvm("run", "-O0", write_file(tmp_path / "main.js", main), status=1)
    assert done.stdout == "en-US\n"
    assert "index.js:2: Intl" in done.stderr


def test_a_browser_build_has_self_and_empty_modules(tmp_path):
    library = 'exports.kinds = `${Object.keys(require("crypto")).length} ${typeof self.crypto.getRandomValues}`;'
    write_file(tmp_path / "node_modules" / "random" / "index.js", library)
    write_file(tmp_path / "node_modules" / "random" / "package.json", '{"browser": {"crypto": false}}')
    main = write_file(tmp_path / "main.js", 'console.log(`${require("random").kinds} ${typeof self}`);')
    assert run_jsvm("run", "-O0", main).stdout == "0 function undefined\n"


def test_prototype_pollution_by_a_path_that_the_program_does_not_spell_is_a_trap(tmp_path):
    library = """exports.set = function (object, outer, inner) {
        object[outer][inner] = outer === "__proto__";
    };"""
    write_file(tmp_path / "node_modules" / "paths" / "index.js", library)
    main = """for (const outer of ["settings", "__otorp__"]) {
        require("paths").set({ settings: {} }, outer.replace("otorp", "proto"), outer.slice(2));
        console.log(outer);
    }"""
    done = run_jsvm("run", write_file(tmp_path / "main.js", main), status=1)
    assert done.stdout == "settings\n"
    assert "index.js:2: changing a built-in object that the program does not name" in done.stderr
