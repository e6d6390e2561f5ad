"""How diagnostics are shown."""

import json
import pickle

import pytest

from jsvm.diagnostics import CompileError, Diagnostic
from jsvm.syntax.source import Source, Span


def error_at(text, word, **details):
    start = text.index(word)
    return Diagnostic("error", "wrong", Span(Source("a.js", text), start, start + len(word)), **details)


def test_text_form():
    error = error_at("one\r\nlet two = 2;\n", "two", notes=["see also"], suggestion="try this")
    assert str(CompileError([error])).split("\n") == [
        "a.js:2:5: error: wrong",
        "    2 | let two = 2;",
        "      |     ^~~",
        "help: try this",
        "jsvm: note: see also",
    ]


@pytest.mark.parametrize(
    ("before", "shown", "columns"),
    [("\ta\t", "    a   ", 8), ("日本😀", "日本😀", 6), ("e\u0301", "e\u0301", 1), ("\x1b", "<U+001B>", 8)],
)
def test_the_caret_is_under_its_word(before, shown, columns):
    assert error_at(before + "here", "here").render().split("\n")[1:] == [
        f"    1 | {shown}here",
        f"      | {' ' * columns}^~~~",
    ]


def test_a_huge_line_is_cut():
    _, line, caret = error_at("a" * 100_000 + "here" + "b" * 100_000, "here").render().split("\n")
    assert len(line) < 200
    assert line.index("here") == caret.index("^")


def test_a_span_of_several_lines_shows_the_first():
    assert error_at("a bc\nd", "bc\nd").render().split("\n")[1:] == ["    1 | a bc", "      |   ^~"]


def test_colour_is_on_request():
    assert "\x1b" not in error_at("a", "a").render()
    assert "\x1b[1;31merror:" in error_at("a", "a").render(colour=True)


def test_json_form():
    assert json.loads(json.dumps(error_at("a\n bc", "bc", id="name").to_json())) == {
        **{"severity": "error", "id": "name", "message": "wrong", "suggestion": None, "notes": []},
        **{"file": "a.js", "line": 2, "column": 2, "end_line": 2, "end_column": 4},
    }


def test_errors_cross_processes():
    error = CompileError([error_at("a", "a")])
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_dependencies_are_known_by_their_path():
    assert Source("x/node_modules/y/a.js", "").is_dependency
    assert not Source("my_node_modules/a.js", "").is_dependency
