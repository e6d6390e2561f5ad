"""The parser beside acorn: the same verdict and the same tree, on samples, on the test cases and on mutants."""

import json
import os
import random
import re
import shutil
import subprocess

import pytest
from syntax.test_parser import HERE, INVALID, VALID, get_goal, parse_text

from jsvm.diagnostics import CompileError
from jsvm.syntax.parse.estree import from_estree, to_estree
from jsvm.syntax.source import Source

# What acorn checks while parsing and jsvm does not: declarations belong to scope analysis, patterns to RegExp.
NOT_THE_PARSERS = re.compile(
    r"Identifier '[^#]*' has already been declared|Argument name clash|Duplicate export|Export '.*' is not defined"
    r"|Invalid regular expression:"
)
PIECE = re.compile(r"\s+|[\w$#\\]+|=>|\.\.\.|\?\.|\+\+|\$\{|.")


@pytest.fixture(scope="module")
def acorn():
    probe = shutil.which("node") and subprocess.run(["node", "-e", "require('acorn')"], cwd=HERE, capture_output=True)
    if not probe or probe.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs node and acorn: run `npm ci` in tests/")
    return run_acorn


def run_acorn(programs):
    return json.loads(subprocess.check_output(["node", HERE / "parser/acorn.cjs"], input=json.dumps(programs).encode()))


def without_positions(tree):
    def strip(node):
        return {key: value for key, value in node.items() if key not in ("start", "end")}

    return json.loads(json.dumps(tree), object_hook=strip, parse_int=float)


def disagreements(acorn, programs):
    found = []
    for (text, goal), theirs in zip(programs, acorn(programs), strict=True):
        try:
            ours = without_positions(to_estree(parse_text(text, goal)))
        except CompileError as error:
            if "tree" in theirs:
                found.append((text, f"only jsvm rejects it: {error.diagnostics[0].message}"))
            continue
        if "tree" not in theirs:
            if not theirs["isAnnexB"] and not NOT_THE_PARSERS.match(theirs["error"]):
                found.append((text, f"only acorn rejects it: {theirs['error']}"))
        elif ours["body"] != without_positions(theirs["tree"]["body"]):
            found.append((text, "the trees differ"))
    return found


def mutants(seed, count):
    generator = random.Random(seed)
    samples = VALID + [text for text, _ in INVALID]
    vocabulary = [piece for text in samples for piece in PIECE.findall(text)]
    for _ in range(count):
        text = generator.choice(samples)
        pieces = PIECE.findall(text)
        for _ in range(generator.randint(1, 2)):
            index = generator.randrange(len(pieces) + 1)
            inserted = generator.choice(["", "\n", generator.choice(vocabulary), f" {generator.choice(vocabulary)} "])
            pieces[index : index + generator.randint(0, 2)] = [inserted]
        yield "".join(pieces), "module" if generator.random() < 0.1 else get_goal(text)


def test_samples(acorn):
    valid = [(text, get_goal(text)) for text in VALID]
    assert [result.get("error") for result in acorn(valid)] == [None] * len(valid)
    assert disagreements(acorn, valid + [(text, get_goal(text)) for text, _ in INVALID]) == []


def test_acorns_trees_can_be_read(acorn):
    for text, result in zip(VALID, acorn([(text, get_goal(text)) for text in VALID]), strict=True):
        assert repr(from_estree(Source("a.json", json.dumps(result["tree"])))) == repr(parse_text(text))


def test_cases(acorn):
    texts = [path.read_text("utf-8") for path in sorted(HERE.parent.glob("cases/*/*.js"))]
    assert disagreements(acorn, [(text, goal) for text in texts for goal in ("script", "module")]) == []


@pytest.mark.parametrize("seed", range(2))
def test_mutants(acorn, seed):
    assert disagreements(acorn, list(mutants(seed, 2000))) == []
