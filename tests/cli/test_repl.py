"""The REPL, through a real terminal."""

import re

import pytest
from harness import JSVM, Terminal, run_jsvm

PROMPT = r"\n(?:> |\.\.\. )$"


@pytest.fixture
def repl():
    with Terminal(*JSVM, "repl", env={"TERM": "dumb"}) as terminal:
        terminal.read_until(PROMPT)
        yield terminal


def enter(terminal, keys):
    """What is shown between the echo of a line and the next prompt."""
    terminal.type(keys + "\r")
    return "\n".join(terminal.read_until(PROMPT).split("\n")[1:-1])


def test_definitions_persist_and_effects_happen_once(repl):
    assert enter(repl, "let count = 0; function next() { console.log('called'); return ++count; }") == ""
    assert enter(repl, "next()") == "called\n1"
    assert enter(repl, "next() + 10") == "called\n12"
    assert enter(repl, "function next() { return later; }") == ""
    assert enter(repl, "const later = 'text'; next() + count") == "'text2'"
    repl.type("\x04")
    assert repl.finish()[0] == 0


def test_chance_and_time_are_not_drawn_again(repl):
    drawn = enter(repl, "const drawn = Math.random() + ' ' + performance.now(); drawn")
    assert re.fullmatch(r"'[\d.e-]+ [\d.e-]+'", drawn)
    assert enter(repl, "drawn") == drawn
    assert enter(repl, "Math.random() + ' ' + performance.now() === drawn") == "false"


def test_jobs_run_between_entries_and_await_works_at_the_top_level(repl):
    assert enter(repl, "let x = 1; void Promise.resolve(2).then((value) => { x = value; })") == "undefined"
    assert enter(repl, "x + await (async () => await 40)()") == "42"


def test_multiple_lines_and_history(repl):
    for line in "var n = 0; function step() {", "  return `${++n}", "`.length + n;", "}":
        assert enter(repl, line) == ""
    assert enter(repl, "step()") == "3"
    assert enter(repl, "\x1b[A") == "4"
    assert enter(repl, "{ a: 1, b: 2,") == ""
    assert enter(repl, "n }") == "{ a: 1, b: 2, n: 2 }"


def test_errors_and_interruptions_do_not_end_it(repl):
    enter(repl, "let x = 1")
    assert "<repl>:2:5: error" in enter(repl, "x + * 2")
    assert "already" in enter(repl, "let x = 2")
    assert "TypeError" in enter(repl, "x = 5; null.y")
    assert "ReferenceError" in enter(repl, "missing")
    repl.type("console.log('loop' + 'ing'); for (;;);\r")
    repl.read_until("looping")
    repl.type("\x03")
    assert "Interrupted" in repl.read_until(PROMPT)
    assert enter(repl, "x") == "1"
    repl.type(".exit\r")
    assert repl.finish()[0] == 0


def test_piped_input_has_no_prompts():
    assert run_jsvm("repl", input="const a = 2\n\na *\n21\n").stdout == "42\n"


def test_output_around_a_value_is_shown_once():
    entries = "let n = 0\nPromise.resolve().then(() => console.log('job')), console.log('now'), ++n\nn + 1\n"
    assert run_jsvm("repl", input=entries).stdout.splitlines() == ["now", "1", "job", "2"]
