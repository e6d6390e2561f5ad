"""Generates a program from a seed and the grammar in rules.txt. Every program is deterministic and terminates."""

import math
import re
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

# The features that one program may use. Programs with the same theme share their runtime, so are compiled together.
THEMES = (
    "",
    "typed",
    "arrays",
    "functions exceptions",
    "typed views",
    "objects mixed",
    "typed functions exceptions",
    "arrays mixed exceptions",
    "objects classes functions",
    "strings mixed collections",
    "typed arrays methods",
    "once typed arrays exceptions",
    "once objects classes functions",
    "objects initialization exceptions",
    "arrays sparse guards exceptions",
    "objects constructors initialization exceptions",
    "once objects classes constructors initialization exceptions",
    "objects arrays guards descriptors initialization",
    "objects arrays proxies exceptions",
    "objects classes reflect builtins",
    "generators arrays objects functions exceptions",
    "async arrays exceptions",
    "bigints exceptions",
    "dynamic",
    "dynamic startup",
    "kernels",
    "scanners",
    "reflective",
    "dynamic unknowns",
)
STATEMENTS = (
    "global",
    "declaration",
    "local",
    "work",
    "loop",
    "block",
    "statement",
    "simple",
    "setup",
    "setup step",
    "mutation",
    "action",
    "big step",
    "update",
    "accumulation",
    "scan",
    "reflection",
)
_DECLARING_CATEGORIES = (
    "global",
    "declaration",
    "local",
    "parameters",
    "initialized",
    "instance",
    "sparse array",
    "proxy",
    "big local",
    "value local",
    "definition",
    "helpers",
    "rows",
    "member local",
)
_PRINTED_SORTS = ("num", "any", "string", "typed", "punned", "list", "mixture", "grid", "sparse", "big", "words")
# A rule that requires any other sort has a higher weight, so that declared variables get used.
_PLAIN_SORTS = {"num", "small", "fixed", "argument", "loop", "growth", "edge", "big", "value"}
_TOKEN = re.compile(r"(<[-+$?]?[a-z][A-Za-z =]*>|%[A-Za-z])")
# The relative share of a rule's size budget that each nonterminal gets. The default is 2.
_SIZE_WEIGHTS = {
    "body": 40,
    **dict.fromkeys(("work", "loop", "block", "setup", "constructor", "initialized"), 12),
    **dict.fromkeys(("statement", "function", "global", "setup step", "definition", "action"), 5),
    **dict.fromkeys(("in place", "kernel", "update", "reduction", "accumulation", "scan"), 12),
    "simple": 4,
    "actions": 20,
}
_SIZES = (12, 20, 30, 50)
# For features whose rules have many nonterminals.
_SIZE_FACTORS = {"bigints": 3, "dynamic": 6, "kernels": 2, "scanners": 2}


class Tree(NamedTuple):
    category: str
    parts: tuple  # Of strings and trees.

    def __str__(self):
        return "".join(map(str, self.parts))


class Program(NamedTuple):
    seed: int
    tree: Tree

    def get_source(self):
        """It defines `main_SEED`, and no top-level name that another program does."""
        return str(self.tree).replace("@", f"_{self.seed}")


class _Rule(NamedTuple):
    weight: int
    feature: str
    tokens: list
    nonterminals: list
    required_sorts: frozenset


def _read_rules():
    templates, terminals = defaultdict(list), {}
    group = ""
    for line in Path(__file__).with_name("rules.txt").read_text().splitlines():
        if match := re.fullmatch(r" +(\d+) ?(.*)", line):
            templates[group].append((int(match[1]), _TOKEN.split(match[2])))
        elif match := re.fullmatch(r"([a-z ]+) = (.*)", line):
            terminals[match[1]] = match[2].split()
        elif re.fullmatch(r"[a-z ]+:", line):
            group = line[:-1]
    features = set(" ".join(THEMES).split())
    rules = defaultdict(list)
    for heading, entries in templates.items():
        category, _, feature = heading.partition(" ")
        category, feature = (category, feature) if feature in features else (heading, "")
        for weight, tokens in entries:
            directives = [token[1:-1] for token in tokens[1::2] if token[0] == "<"]
            nonterminals = [
                _parse_nonterminal(directive)[0]
                for directive in directives
                if directive[0].isalpha() and directive not in (*terminals, "results")
            ]
            required_sorts = frozenset(
                directive[1:].partition("=")[0] for directive in directives if directive[0] in "$?"
            )
            weight *= 1 if required_sorts <= _PLAIN_SORTS else 3
            rules[category].append(_Rule(weight, feature, tokens, nonterminals, required_sorts))
    return rules, terminals


def _parse_nonterminal(directive):
    """The category in `function p q`, and the letters of the names that it is given."""
    return re.sub(r" .\b", "", directive), re.findall(r" (.)\b", directive)


_RULES, _TERMINALS = _read_rules()


def get_theme(seed):
    return THEMES[seed % len(THEMES)]


def get_seeds(first, count, theme=None):
    """Consecutive seeds, or those of one theme, given by its number."""
    if theme is None:
        return range(first, first + count)
    first += (theme - first) % len(THEMES)
    return range(first, first + count * len(THEMES), len(THEMES))


def generate_program(seed):
    generator = _Generator(seed)
    factor = math.prod(_SIZE_FACTORS.get(feature, 1) for feature in get_theme(seed).split())
    return Program(seed, generator.expand("program", factor * generator.random.choice(_SIZES)))


class _Generator:
    def __init__(self, seed):
        self.random = Random(seed)
        self.scope = []  # Of (sort, name).
        self.name_count = 0
        self.last_used = ""
        # Swarm testing: each program scales the weights at random, so a rare rule is common in some programs.
        features = {"", *get_theme(seed).split()}
        self.rules = {
            category: [
                (rule, rule.weight * self.random.choice((0.2, 1, 1, 3))) for rule in rules if rule.feature in features
            ]
            for category, rules in _RULES.items()
        }

    def expand(self, category, size, arguments=()):
        if category in _TERMINALS:
            return Tree(category, (self.random.choice(_TERMINALS[category]),))
        outer = self.scope
        if arguments:
            self.scope = [each for each in outer if each[0] != "argument"]
            self.scope += [(sort, name) for name in arguments for sort in ("num", "argument")]
        rule = self._choose_rule(category, size)
        total_weight = sum(_SIZE_WEIGHTS.get(nonterminal, 2) for nonterminal in rule.nonterminals) or 1
        names, parts = {}, []
        for position, token in enumerate(rule.tokens):
            parts.append(self._expand_token(token, names, (size - 1) / total_weight) if position % 2 else token)
        if category not in _DECLARING_CATEGORIES:
            self.scope = outer
        return Tree(category, tuple(part for part in parts if part))

    def _choose_rule(self, category, size):
        sorts = {sort for sort, _ in self.scope}
        usable = [(rule, weight) for rule, weight in self.rules[category] if rule.required_sorts <= sorts]
        if size <= 0 and category in ("num", "statement", "big", "value", "update", "character"):
            return usable[0][0]
        max_nonterminals = max(
            size + 1, 2 if category == "simple" else min(len(rule.nonterminals) for rule, _ in usable)
        )
        rules, weights = zip(*(each for each in usable if len(each[0].nonterminals) <= max_nonterminals), strict=True)
        return self.random.choices(rules, weights)[0]

    def _choose_variable(self, sort):
        """Prefers recent variables, except the last one used: `x < x` would be constant-folded."""
        visible = [name for each, name in self.scope if each == sort]
        weights = [0.3 if name == self.last_used else rank for rank, name in enumerate(visible, 2)]
        return self.random.choices(visible, weights)[0]

    def _expand_token(self, token, names, share):
        if token[0] == "%":
            return self._get_name(token[1], names)
        directive = token[1:-1]
        if directive[0] == "$":
            sort, _, letter = directive[1:].partition("=")
            names[letter] = self.last_used = self._choose_variable(sort)
            return self.last_used
        if directive[0] == "+":
            sort, letter = directive[1:].split()
            self.scope = [*self.scope, (sort, names.get(letter, letter))]
        elif directive[0] == "-":
            self.scope = [each for each in self.scope if each[0] not in directive[1:].split()]
        elif directive == "results":
            return Tree(directive, tuple(Tree("result", (f"{each}, ",)) for each in self._choose_results()))
        elif directive[0] != "?":
            category, letters = _parse_nonterminal(directive)
            size = share * _SIZE_WEIGHTS.get(category, 2)
            return self.expand(category, size, [self._get_name(letter, names) for letter in letters])
        return ""

    def _get_name(self, letter, names):
        if letter not in names:
            self.name_count += 1
            names[letter] = f"{letter}{self.name_count}{'@' * letter.isupper()}"
        return names[letter]

    def _choose_results(self):
        """The expressions to return. Some variables are omitted, since dead values are optimised differently."""
        for sort, name in self.scope:
            if self.random.random() < 0.85:
                if sort in _PRINTED_SORTS:
                    yield name
                elif sort == "object":
                    yield from (f"{name}.x", f"{name}.y", f"{name}.z")[: self.random.choice((2, 3))]
                elif sort == "row":
                    yield f"hashElements({name})"
                elif sort == "value":
                    yield f"show@({name})"
                elif sort == "closures":
                    yield from (f"{name}[0]?.(1)", f"{name}[1]?.(2)")
                elif sort in ("map", "set"):
                    yield f"[...{name}]"
