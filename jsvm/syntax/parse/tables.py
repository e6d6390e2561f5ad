"""The grammar's LALR(1) tables: made by Lark, kept in the cache as plain data so that a warm start never imports it.

A terminal is known by its text (`"if"`, `"+="`) or, if the grammar only declares it, by its name (`"NAME"`).
"""

import marshal
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jsvm
from jsvm.cache import cached
lazy from jsvm.syntax.parse.table_generator import generate_tables

END = "$END"
# Stands for a word such as `get` or `await` until the parser has done the reductions that any name would cause.
CONTEXTUAL_WORD = "CONTEXTUAL_WORD"

_GRAMMAR_DIRECTORY = os.path.join(os.path.dirname(jsvm.__file__), "grammar")

# A rule's nonterminal, its length, the name of its builder (None for a unit rule), and where on the
# stack the builder's arguments are: counted back from the top, with 0 for one that is missing.
type Rule = tuple[str, int, str | None, tuple[int, ...]]


class Tables(NamedTuple):
    """`rows[state][symbol]` is a state to go to or, if negative, the complement of the number of a rule to reduce."""

    rows: list[dict[str, int]]
    rules: list[Rule]
    start_state: int
    end_state: int


@cache
def load_tables(*file_names: str) -> Tables:
    """The tables for the concatenation of the grammars in `file_names`."""
    grammar = b"".join(Path(_GRAMMAR_DIRECTORY, name).read_bytes() for name in file_names)
    key = grammar + Path(__file__).with_name("table_generator.py").read_bytes() + bytes([marshal.version])
    data = cached("grammar", key, lambda: marshal.dumps(generate_tables(grammar.decode(), CONTEXTUAL_WORD)))
    return Tables(*marshal.loads(data))
