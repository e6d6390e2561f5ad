"""Generates programs that match random patterns against random subjects and print every result."""

import json
import random

SUBJECT_ALPHABETS = ["ab", "aab ", "abcA1 \n", "abkKs_-é", "abĀ\u017f\u212a\u2028", "ab😀😁\ud83d\ude00"]
CHARACTERS = [*"aaaabbbcAkS1 -éĀ😀", r"\n", r"\x61", r"\u0062", r"\ud83d", r"\ude00", r"\."]
CLASSES = [
    *(".", ".", r"\w", r"\W", r"\d", r"\s", r"\S", "[ab]", "[^a]", "[^b ]", "[a-k]", r"[^\W1]", r"[\s\S]", "[]"),
    *("[à-ž]", "[a😀]", "[^😁]", r"\p{Lu}", r"\P{Ll}", r"[^\p{L}]"),
]
SET_EXPRESSIONS = [r"[\w--a]", r"[\p{L}&&[^b]]", r"[\q{ab|abc|}c]", r"[[ab][^\w]]", r"[\q{ab|AB|ba}--\q{ba}]"]
WORD_TERMS = [*"aaaaabbbcAk1 😀😁$", "[ab]", r"\w"]
ASSERTIONS = ["^", "$", r"\b", r"\B"]
QUANTIFIERS = ["*", "*", "+", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}"]
MAX_NESTED_QUANTIFIERS = 2  # Bounds the backtracking time.
GROUP_OPENINGS = ["(", "(", "(", "(?:", "(?:", "(?:", "(?<n>", "(?<m>", "(?i:", "(?-i:", "(?sm:"]
LOOKAROUND_OPENINGS = ["(?=", "(?!", "(?<=", "(?<!"]
SYNTAX_FRAGMENTS = [*"()[]{}|*+?^$.\\\\\\-,:=!<>&ab018ckpqux", "(?", "(?<", "{1", "\\u{", "\\k<a>", "(?<a>", "--", "&&"]

DRIVER = """
function describeMatches(regexp, subject) {
  regexp.lastIndex = regexp.sticky && subject.length > 0 && subject.charCodeAt(0) < 0xd800 ? 1 : 0;
  const match = regexp.exec(subject);
  const found = match && [match.index, [...match], match.groups, match.indices, regexp.lastIndex];
  regexp.lastIndex = 0;
  return [found, subject.replace(regexp, "<$&$1>"), subject.split(regexp)];
}

function report(label, regexp, subjects) {
  console.log(label + " " + JSON.stringify(subjects.map((subject) => describeMatches(regexp, subject))));
}
"""
DYNAMIC_DRIVER = """
for (const { source, flags, subjects } of JSON.parse(CASES)) {
  const label = JSON.stringify([source, flags, subjects]);
  try {
    report(label, new RegExp(source, flags), subjects);
  } catch (error) {
    console.log(label + " " + error.name);
  }
}
"""


class PatternGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def generate_case(self):
        choose = self.random.choice
        self.flags = "".join(flag for flag in "dgimsy" if self.random.random() < 0.25) + choose(["", "", "u", "v"])
        self.group_count = 0
        self.unused_names = {"(?<n>", "(?<m>"}
        alphabets = [choose(SUBJECT_ALPHABETS) for _ in range(6)]
        subjects = ["".join(self.random.choices(each, k=choose([0, 1, 3, 5, 8, 10]))) for each in alphabets]
        depth = choose([0, 1, 2, 2, 3])
        source = self.generate_disjunction(depth)
        if depth == 0:  # Long enough for the prefix scans. Nested quantifiers could take exponential time on it.
            subjects.append(subjects[0] + "zyx" * 8 + subjects[1])
        if self.flags.endswith(("u", "v")) and any(each in source for each in (r"\B", "(?!", "(?<!")):
            # V8 departs from the standard here: it finds empty matches between the halves of a surrogate pair.
            subjects = [each.encode("ascii", "replace").decode() for each in subjects]
        return {"source": source or "(?:)", "flags": self.flags, "subjects": subjects}

    def generate_syntax_case(self):
        """Usually malformed."""
        source = "".join(self.random.choices(SYNTAX_FRAGMENTS, k=self.random.randint(1, 6)))
        source = self.random.choice(["{}", "{}", "[{}]", "({})"]).format(source)
        return {"source": source, "flags": self.random.choice(["", "", "u", "v"]), "subjects": [source, "ab-\x01k8"]}

    def generate_disjunction(self, depth):
        counts = [self.random.choice([0, 1, 1, 1, 2, 2, 3, 4]) for _ in range(self.random.choice([1, 1, 1, 2, 2, 3]))]
        return "|".join("".join(self.generate_term(depth) for _ in range(count)) for count in counts)

    def generate_term(self, depth):
        choose, roll = self.random.choice, self.random.random()
        if roll < 0.1:
            return choose(ASSERTIONS)
        if roll < 0.2 and depth:
            return f"{choose(LOOKAROUND_OPENINGS)}{self.generate_disjunction(depth - 1)})"
        atom = self.generate_atom(depth)
        nested_count = sum(map(atom.count, "*+{"))
        if self.random.random() > 0.45 or nested_count > MAX_NESTED_QUANTIFIERS:
            return atom
        return atom + choose(QUANTIFIERS if "(" in atom else [*QUANTIFIERS, "{5}"]) + choose(["", "", "?"])

    def generate_atom(self, depth):
        choose, roll = self.random.choice, self.random.random()
        if roll < 0.35 and depth:
            opening = choose(GROUP_OPENINGS)
            if opening.startswith("(?<") and opening not in self.unused_names:
                opening = "("
            self.unused_names.discard(opening)
            self.group_count += opening == "(" or opening.startswith("(?<")
            return f"{opening}{self.generate_disjunction(depth - 1)})"
        if 0.35 <= roll < 0.42:
            return self.generate_word_list()
        if 0.42 <= roll < 0.46:
            self.group_count += 1
            return f"({choose(CLASSES)})"
        if 0.46 <= roll < 0.48:
            return f"(?:(?!{self.generate_word_list()}){choose(CLASSES)})"
        if roll > 0.93 and self.group_count:
            return f"(?:\\{self.random.randint(1, self.group_count)})"
        if roll > 0.88 and "v" in self.flags:
            return choose(SET_EXPRESSIONS)
        return choose(CHARACTERS if self.random.random() < 0.55 else CLASSES)

    def generate_word_list(self):
        """Alternatives that often share a prefix."""
        lengths = self.random.choices([0, 1, 2, 2, 3, 3], k=self.random.choice([2, 3, 4, 6, 12]))
        return f"(?:{'|'.join(''.join(self.random.choices(WORD_TERMS, k=length)) for length in lengths)})"


def generate_dynamic_program(seed, count):
    """Its patterns are compiled at run time, and run as bytecode."""
    generator = PatternGenerator(seed)
    cases = [generate() for _ in range(count) for generate in (generator.generate_case, generator.generate_syntax_case)]
    return f"const CASES = {json.dumps(json.dumps(cases))};{DRIVER}{DYNAMIC_DRIVER}"


def generate_static_program(seed, count):
    """Its patterns are literals, which become native matchers."""
    generator = PatternGenerator(seed)
    cases = [generator.generate_case() for _ in range(count)]
    literals = ",\n".join(f"/{case['source']}/{case['flags']}" for case in cases)
    subjects = json.dumps(json.dumps([case["subjects"] for case in cases]))
    return f"""{DRIVER}
        const subjects = JSON.parse({subjects});
        [{literals}].forEach((regexp, i) => report(JSON.stringify([`${{regexp}}`, subjects[i]]), regexp, subjects[i]));
    """
