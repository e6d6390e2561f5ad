"""The parser by itself: messages, values, comments, limits, ESTree input and the cache."""

import json
import math
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

from jsvm import cache
from jsvm.diagnostics import CompileError
from jsvm.syntax import ast
from jsvm.syntax.limits import MAX_NESTING, MAX_SOURCE_LENGTH
from jsvm.syntax.parse.estree import from_estree, to_estree
from jsvm.syntax.parse.parser import list_tokens, parse
from jsvm.syntax.source import Source

HERE = Path(__file__).parent


def read_samples(name):
    """One program a line, with ⏎ for its own line breaks."""
    return (HERE / "parser" / name).read_text("utf-8").rstrip("\n").replace("\n", "\0").replace("⏎", "\n").split("\0")


def get_goal(text):
    return "module" if text.startswith(("import", "export")) else "script"


VALID = read_samples("valid.txt")
INVALID = [line.split(" ⇒ ") for line in read_samples("invalid.txt")]


def parse_text(text, goal=None):
    return parse(Source("a.js", text), goal or get_goal(text))


def catch_error(action, *arguments):
    with pytest.raises(CompileError) as caught:
        action(*arguments)
    return caught.value.diagnostics[0]


@pytest.mark.parametrize(("text", "expected"), INVALID)
def test_errors_are_located_and_say_what_is_wrong(text, expected):
    position, words = expected.split(" ", 1)
    error = catch_error(parse_text, text)
    assert words in error.message
    assert str(error.span) == f"a.js:{position}"


def test_an_unclosed_bracket_is_pointed_out():
    (note,) = catch_error(parse_text, "f(1);\nif (a) {\n  g([2]);\n").notes
    assert (str(note.span), note.message) == ("a.js:2:8", "this '{' is still open")


def test_only_commonjs_returns_at_the_top_level():
    assert isinstance(parse_text("return", "commonjs").body[0], ast.ReturnStatement)
    assert "'return'" in catch_error(parse_text, "return", "module").message


def test_values_are_floats_and_code_units():
    elements = parse_text(f"[1, 0x{'f' * 300}, '😀', '\\u{{1F600}}', 𠮷]").body[0].expression.elements
    assert [repr(element.value) for element in elements[:2]] == ["1.0", repr(math.inf)]
    assert elements[2].value == elements[3].value == "\ud83d\ude00"
    assert elements[4].name == "\ud842\udfb7"


def test_byte_order_mark_and_crlf():
    assert parse_text("\ufeff`a\r\nb`").body[0].expression.quasis[0].cooked == "a\nb"
    assert str(catch_error(parse_text, "\ufeffa\r\nb\r\n)").span) == "a.js:3:1"


def test_strictness_is_inherited():
    program = parse_text("function a() { 'use strict'; () => 1 } function b() { ('use strict') } class C { m() {} }")
    assert not program.strict
    assert [node.strict for node in ast.walk(program) if isinstance(node, ast.FunctionAST)] == [True, True, False, True]


def test_jsdoc_reaches_the_function_it_describes():
    program = parse_text(
        """/** 1 */ export function a() { /* no */ function b() {} }
        /** no */ /** 2 */ // remark
        export const c = () => 1, d = () => 2;
        /** 3 */ export default class { /** 4 */ static m() {} /** 5 */ f = function () {} }
        /** 6 */ e.f = function () {};
        ({ /** 7 */ g() {}, /** 8 */ h: () => 1 });""",
        "module",
    )
    docs = [node.doc for node in ast.walk(program) if isinstance(node, ast.FunctionAST | ast.ClassAST)]
    assert docs == [number and f"/** {number} */" for number in (1, None, 2, None, 3, 4, 5, 6, 7, 8)]
    assert len(program.comments) == 11


@pytest.mark.parametrize("text", VALID)
def test_trees_are_well_formed_and_survive_pickle_and_estree(text):
    program = parse_text(text)
    nodes = list(ast.walk(program))
    assert len(set(nodes)) == len(nodes)
    assert all(node.start <= child.start <= child.end <= node.end for node in nodes for child in ast.children(node))
    assert repr(pickle.loads(pickle.dumps(program))) == repr(program)
    assert repr(from_estree(Source("a.json", json.dumps(to_estree(program), sort_keys=True)))) == repr(program)


@pytest.mark.parametrize(
    "text",
    [
        "a" + " + a" * 3000,
        "if (a) b;" + " else if (a) b;" * 600,
        "[" + "1," * 100_000 + "]",
        "a" + ",a" * 20_000,
        "(" * 2000 + "a" + ")" * 2000,
    ],
    ids=["sum", "else-if", "table", "sequence", "parentheses"],
)
def test_long_code_parses(text):
    assert parse_text(text).body[0].end == len(text)


@pytest.mark.parametrize(
    ("opening", "closing"), [("[", "]"), ("{", "}"), ("a+", ""), ("!", ""), ("a=>", ""), ("`${", "}`")]
)
def test_nesting_is_limited(opening, closing):
    depth = MAX_NESTING + 10
    assert "nested too deeply" in catch_error(parse_text, opening * depth + "a" + closing * depth).message


def test_hopeless_files_are_rejected_early():
    assert catch_error(parse_text, "(" * MAX_SOURCE_LENGTH).span.start < 20 * MAX_NESTING
    assert "too large" in catch_error(parse_text, " " * (MAX_SOURCE_LENGTH + 1)).message
    assert "BigInt" in catch_error(parse_text, f"0x{'f' * 1_000_000}n").message


def test_token_listing():
    assert list_tokens(Source("a.js", "let a = /b/ / 2\na.if")).split("\n") == [
        *("1:1\tkeyword\tlet", "1:5\tname\ta", "1:7\tpunctuator\t=", "1:9\tregex\t/b/", "1:13\tpunctuator\t/"),
        *("1:15\tnumber\t2", "1:16\tinserted\t;", "2:1\tname\ta", "2:2\tpunctuator\t.", "2:3\tname\tif"),
        *("2:5\tinserted\t;", ""),
    ]


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        ("a + b", '"+"', '"?"', "$.body[0].expression.operator: expected one of"),
        ("a + b", '"right"', '"other"', "$.body[0].expression.right: expected a node"),
        ("f(a)", '"a"', '"a b"', "$.body[0].expression.arguments[0].name: expected an identifier"),
        ("a", "Identifier", "Nonsense", '$.body[0].expression: unknown node type "Nonsense"'),
        ("a", "Identifier", "EmptyStatement", "$.body[0].expression: EmptyStatement is not allowed here"),
        ("a[1]", "true", "false", "$.body[0].expression: the property does not agree"),
        ("a.b", '"optional": false', '"optional": true', "not in a ChainExpression"),
        ("debugger", "Debugger", "Break", "'break' is only allowed"),
        ("a", "]", "", "invalid JSON"),
        ("a", "[", "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_estree(text, old, new, message):
    document = json.dumps(to_estree(parse_text(text))).replace(old, new)
    assert message in catch_error(from_estree, Source("a.json", document)).message


def test_damaged_estree_is_rejected_or_read_but_never_crashes():
    generator = random.Random(0)
    documents = [json.dumps(to_estree(parse_text(text))) for text in VALID]
    rejected = 0
    for _ in range(500):
        objects = []
        document = json.loads(generator.choice(documents), object_hook=lambda o, seen=objects: seen.append(o) or o)
        victim = generator.choice(objects)
        replacement = generator.choice([None, True, False, 1, "a", [], [None], {}, *generator.choices(objects, k=6)])
        victim[generator.choice(sorted(set(victim) - {"start", "end"}))] = json.loads(json.dumps(replacement))
        try:
            from_estree(Source("a.json", json.dumps(document)))
        except CompileError:
            rejected += 1
    assert rejected > 250


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("JSVM_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_cache_keeps_entries_and_replaces_damaged_ones(cache_directory):
    assert cache.cached("kind", "key", lambda: b"first") == b"first"
    assert cache.cached("kind", "key", lambda: b"second") == b"first"
    assert cache.load("kind", "other key") is None
    (entry,) = cache_directory.iterdir()
    for damaged in (entry.read_bytes()[:-1], b"", bytes(4)):
        entry.write_bytes(damaged)
        assert cache.load("kind", "key") is None
    assert cache.cached("kind", "key", lambda: b"third") == cache.load("kind", "key") == b"third"


def test_cache_does_without_a_directory(cache_directory):
    cache_directory.write_text("a file is in the way")
    assert cache.cached("kind", "key", lambda: b"made") == b"made"


def test_cache_ignores_a_directory_that_others_can_write_to(cache_directory):
    cache.store("kind", "key", b"data")
    cache_directory.chmod(0o777)
    assert cache.load("kind", "key") is None


def test_cache_drops_its_oldest_entries(cache_directory, monkeypatch):
    monkeypatch.setattr(cache, "_MAX_BYTES", 150)
    cache.store("kind", "old", bytes(100))
    os.utime(next(cache_directory.iterdir()), (0, 0))
    cache.store("kind", "new", bytes(100))
    assert (cache.load("kind", "old"), cache.load("kind", "new")) == (None, bytes(100))


def test_a_warm_start_does_not_import_lark(cache_directory):
    script = (
        "import sys, jsvm.syntax.parse.tables as tables; tables.load_tables(\"js.lark\"); print('lark' in sys.modules)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script], text=True, cwd=HERE.parents[1]) for _ in range(2)]
    assert runs == ["True\n", "False\n"]
