"""The tokens of TypeScript that only context can identify: whole types, and words that are otherwise names."""

from collections.abc import Callable

from jsvm.diagnostics import CompileError
from jsvm.syntax.parse.builder import Builder
from jsvm.syntax.parse.contextual_tokens import ContextualTokenResolver, ParserState
from jsvm.syntax.parse.scanner import TOKEN_KINDS, UNDECIDED, Scanner, Token
from jsvm.syntax.parse.tables import CONTEXTUAL_WORD
from jsvm.syntax.typescript.type_parser import TypeParser

_MODIFIERS = ("abstract", "accessor", "declare", "override", "private", "protected", "public", "readonly", "static")
_WORDS = (*_MODIFIERS, "global", "implements", "interface", "module", "namespace", "satisfies", "type")
_PUNCTUATORS = ("!", "(", ":", "<", "<<", "?", "[")
TYPESCRIPT_TOKEN_KINDS = TOKEN_KINDS | dict.fromkeys(_WORDS, CONTEXTUAL_WORD) | dict.fromkeys(_PUNCTUATORS, UNDECIDED)

# fmt: off
_DECLARATION_WORDS = frozenset([
    "abstract", "async", "class", "const", "enum", "function", "global", "interface", "let", "module", "namespace",
    "type", "var",
])
# fmt: on
_OPERATOR_WORDS = ("as", "in", "instanceof", "satisfies")


class TypeScriptTokenResolver(ContextualTokenResolver):
    def __init__(self, scanner: Scanner, builder: Builder, parser: ParserState) -> None:
        super().__init__(scanner, builder, parser)
        self._stack = parser.values
        self._ends_at_colon: dict[int, bool] = {}  # By the offset after a `=>`.
        self._cursor = TypeParser(scanner.source)

    def resolve(self, token: Token, previous_end: int) -> Token | None:
        kind, text, start, end = token
        if kind in (CONTEXTUAL_WORD, UNDECIDED):
            self._cursor.seek(previous_end)
            if self._cursor.start != start:  # An HTML-like comment, or a hashbang, comes between.
                self._cursor.seek(start)
            found = self._scan_word(text) if kind == CONTEXTUAL_WORD else self._scan_punctuator(text)
            if found:
                end = self._scanner.position = max(start, self._cursor.previous_end)
                return found, text if end > start else "", start, end
            if text in _PUNCTUATORS and self._accepts(text):
                return text, text, start, end
        return super().resolve(token, previous_end)

    def _list_keyword_candidates(self, word: str, end: int) -> tuple[str, ...]:
        return () if word in _WORDS and word != "static" else super()._list_keyword_candidates(word, end)

    def _scan_punctuator(self, text: str) -> str | None:
        """The kind of the TypeScript token at the cursor, if there is one. The cursor is then past it."""
        cursor, accepts = self._cursor, self._accepts
        match text:
            case ":" if accepts("ANNOTATION"):
                cursor.advance()
                cursor.parse_result_type()
                return "ANNOTATION"
            case "?" if accepts("OPTIONAL"):
                cursor.advance()
                return "OPTIONAL"
            case "!" if not cursor.starts_line and accepts("_NON_NULL"):
                cursor.advance()
                return "_NON_NULL"
            case "[" if accepts("_INDEX_SIGNATURE") and cursor.starts_index_signature():
                cursor.parse_index_signature()
                return "_INDEX_SIGNATURE"
            case "(" | "<" if accepts("_ARROW_START") and self._matches(self._skip_arrow_head):
                return "_ARROW_START"
            case "<" if accepts("_TYPE_PARAMETERS"):
                cursor.parse_type_parameters()
                return "_TYPE_PARAMETERS"
            case "<" | "<<" if accepts("_CAST"):
                cursor.parse_type_arguments()
                return "_CAST"
            case "<" | "<<" if accepts("_TYPE_ARGUMENTS") and self._matches(self._skip_call_type_arguments):
                cursor.parse_type_arguments()
                return "_TYPE_ARGUMENTS"
        return None

    def _scan_word(self, word: str) -> str | None:
        """Like `_scan_punctuator`."""
        cursor, accepts = self._cursor, self._accepts
        checkpoint, starts_line = cursor.previous_end, cursor.starts_line
        cursor.advance()
        following = "" if cursor.starts_line else cursor.text
        precedes_name = bool(following) and cursor.kind == "word" and following not in ("in", "instanceof")
        precedes_member = cursor.kind in ("word", "string", "number") or cursor.text in ("[", "*", "{", "...")
        match word:
            case "as" | "satisfies" if not starts_line and accepts("_AS"):
                cursor.parse_type()
                return "_AS"
            case "implements" if cursor.kind == "word" and accepts("_IMPLEMENTS"):
                cursor.parse_type_list()
                return "_IMPLEMENTS"
            case "interface" | "type" if precedes_name and accepts("TYPE_DECLARATION"):
                if cursor.peek() in (("<", "=") if word == "type" else ("<", "extends", "{")):
                    cursor.seek(checkpoint)
                    cursor.parse_declaration()
                    return "TYPE_DECLARATION"
            case "type" if accepts("TYPE_ONLY") and self._matches(self._skip_type_only_names):
                return "TYPE_ONLY"
            case "namespace" | "module" if accepts("_NAMESPACE") and following not in _OPERATOR_WORDS:
                return "_NAMESPACE" if precedes_name or (following and cursor.kind == "string") else None
            case "global" if cursor.text == "{" and accepts("_NAMESPACE"):
                cursor.seek(checkpoint)
                return "_NAMESPACE"
            case "declare" if following in _DECLARATION_WORDS and accepts("_DECLARE"):
                return "_DECLARE"
            case "abstract" if following == "class" and accepts("_ABSTRACT"):
                return "_ABSTRACT"
            case "async" if following in ("(", "<") and accepts("async") and self._matches(self._skip_arrow_head):
                return "async"
            case "static" if cursor.text == "{":
                return None
            case _ if word in _MODIFIERS and precedes_member and (following or word == "static"):
                return "MODIFIER" if accepts("MODIFIER") else None
        return None

    # Lookahead

    def _matches(self, skip: Callable[[], bool]) -> bool:
        """Whether `skip` succeeds at the cursor, which stays where it is."""
        checkpoint = self._cursor.previous_end
        try:
            return skip()
        except CompileError:
            return False
        finally:
            self._cursor.seek(checkpoint)

    def _skip_type_only_names(self) -> bool:
        """After `type`, a modifier leaves an odd number of names: `A`, `A as B`, `A from "m"`. `type as B` has two."""
        cursor, count = self._cursor, 0
        if cursor.text in ("{", "*"):
            return True
        while cursor.kind == "word":
            cursor.advance()
            count += 1
        return (count + (cursor.kind == "string")) % 2 == 1

    def _skip_call_type_arguments(self) -> bool:
        """As in tsc, `a < b > c` is a comparison if an operand follows on the same line."""
        cursor = self._cursor
        cursor.parse_type_arguments()
        if cursor.text in ("+", "-", "<", ">") or (cursor.text == "=" and cursor.start == cursor.previous_end):
            return False
        if cursor.starts_line or cursor.text in (*_OPERATOR_WORDS, "implements"):
            return True
        return cursor.kind in ("punctuator", "end") and cursor.text not in ("[", "!", "~", "++", "--")

    def _skip_arrow_head(self) -> bool:
        cursor = self._cursor
        is_generic = cursor.text == "<"
        if is_generic:
            cursor.parse_type_parameters()
        checkpoint = cursor.previous_end
        cursor.expect("(")
        may_be_expression = not is_generic and cursor.text not in (")", "...") and cursor.peek() != ":"
        if cursor.text not in (")", "...", "{", "[") and cursor.peek() not in (":", ",", "?", "=", ")"):
            return False
        cursor.seek(checkpoint)
        cursor.skip_operand_or_token()
        if not cursor.accept(":"):
            return cursor.text == "=>"
        cursor.parse_result_type()
        if not cursor.accept("=>"):
            return False
        # In `a ? (b) : c => d`, the colon starts a result type only if the conditional has another.
        return not (may_be_expression and self._is_in_consequent()) or self._precedes_unmatched_colon()

    def _is_in_consequent(self) -> bool:
        """Whether the innermost open construct on the parser's stack is a `?` that lacks its `:`."""
        colon_count = 0
        for value in reversed(self._stack):
            if value in ("(", "[", "{", ","):
                break
            colon_count += (value == ":") - (value == "?")
            if colon_count < 0:
                return True
        return False

    def _precedes_unmatched_colon(self) -> bool:
        """Whether the arrow body at the cursor is followed by a `:` that belongs to an enclosing conditional."""
        body_start = self._cursor.previous_end
        if body_start not in self._ends_at_colon:
            self._scan_arrow_bodies()
        return self._ends_at_colon[body_start]

    def _scan_arrow_bodies(self) -> None:
        """Fill `_ends_at_colon` for every arrow up to the end of the expression, so that a chain takes linear time."""
        cursor, question_count, allows_regex = self._cursor, 0, True
        open_bodies = [(cursor.previous_end, 0)]  # Each with `question_count` at its start.
        while cursor.text not in (",", ";", ")", "]", "}", ""):
            question_count += (cursor.text == "?") - (cursor.text == ":")
            while open_bodies and open_bodies[-1][1] > question_count:
                self._ends_at_colon[open_bodies.pop()[0]] = True
            if cursor.text == "=>":
                open_bodies.append((cursor.end, question_count))
            allows_regex = cursor.skip_operand_or_token(allows_regex)
            if cursor.starts_line and cursor.kind == "word" and not allows_regex:
                break
        self._ends_at_colon.update((start, False) for start, _ in open_bodies)
