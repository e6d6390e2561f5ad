"""The static estimate of how often each function runs."""

from harness import run_jsvm, write_file


def test_modules_that_require_each_other_are_start_up_code(working_directory):
    """Hot code would be speculated, and so have a fallback."""
    body = "function scale(a, i) { return a[i] * a[i + 1] + a[i + 2] * (a[0] | i) - (a[1] % i) + a[2] * a[i]; }\n"
    body += "const list = [Math.random(), 2, 3, 4];\nexports.value = scale(list, list[0] | 0) + scale(list, list[1]);\n"
    write_file("a.js", f'require("./b.js");\n{body}')
    write_file("b.js", f'require("./a.js");\n{body}')
    write_file("main.mjs", 'import a from "./a.js";\nexport const get = () => a.value;\n')
    text = run_jsvm("main.mjs", "--emit", "ir").stdout
    assert "function scale" in text
    assert ".fallback" not in text
