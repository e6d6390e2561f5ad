"""Parses type expressions and type declarations, in TypeScript's syntax with JSDoc's additions, into trees.

It gives them no meaning. Syntax that no C type could follow from, such as a conditional type, becomes `Unsupported`,
so that it is an error only where an export uses it.
"""

import re
from typing import NamedTuple

from jsvm.diagnostics import CompileError
from jsvm.syntax.source import Source, Span

_TOKEN = re.compile(
    r"""(?P<trivia>(?:\s+|//[^\n]*|/\*.*?\*/)*)
    (?P<token>\d[\w.]*(?:(?<=[eE])[+-]\d+)?|[\w$]+|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|=>|\.\.\.|\S|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u\{(\w+)\}|u(\w{4})|x(\w\w)|(.))")
_SIMPLE_ESCAPES = dict(zip("bfnrtv0", "\b\f\n\r\t\v\0", strict=True))
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_MAX_DEPTH = 64


class Reference(NamedTuple):
    """`name<arguments>`, perhaps with dots, perhaps after `import("specifier").`. `T[]` is `Array<T>`."""

    span: Span
    name: str
    arguments: tuple[TypeTree, ...] = ()
    specifier: str | None = None


class Literal(NamedTuple):
    span: Span
    value: str | float | bool


class Union(NamedTuple):
    span: Span
    members: tuple[TypeTree, ...]


class Intersection(NamedTuple):
    span: Span
    members: tuple[TypeTree, ...]


class Member(NamedTuple):
    """A property or a parameter. An unnamed parameter's name is empty."""

    name: str
    type: TypeTree
    is_optional: bool = False
    doc: str = ""


class ObjectType(NamedTuple):
    """`is_dictionary`: it has an index signature, or is a mapped type."""

    span: Span
    members: tuple[Member, ...]
    is_dictionary: bool = False


class FunctionType(NamedTuple):
    span: Span
    parameters: tuple[Member, ...]
    result: TypeTree
    result_doc: str = ""


class TupleType(NamedTuple):
    span: Span
    elements: tuple[TypeTree, ...]


class IndexedAccess(NamedTuple):
    span: Span
    owner: TypeTree
    key: TypeTree


class Omissible(NamedTuple):
    """JSDoc's `T=`, for an optional parameter."""

    span: Span
    type: TypeTree


class EnumType(NamedTuple):
    span: Span
    members: tuple[tuple[str, str | float], ...]


class Unsupported(NamedTuple):
    span: Span


type TypeTree = (
    Reference
    | Literal
    | Union
    | Intersection
    | ObjectType
    | FunctionType
    | TupleType
    | IndexedAccess
    | Omissible
    | EnumType
    | Unsupported
)


class Declaration(NamedTuple):
    """A named type. Each of its `parameters` has its default, its constraint or `unknown` as its type."""

    name: str
    type: TypeTree
    span: Span
    doc: str = ""
    parameters: tuple[Member, ...] = ()


def parse_type(span: Span, text: str | None = None) -> TypeTree:
    """`text` replaces the span's own, and has the same length: a comment's margin may have been blanked in it."""
    parser = _Parser(span.source, span.text if text is None else text, span.start)
    tree = parser.parse_type()
    if parser.accept("="):
        tree = Omissible(span, tree)
    parser.expect("")
    return tree


def parse_type_parameters(span: Span) -> tuple[Member, ...]:
    """Those of the `<T, U extends V>` that starts the span."""
    return _Parser(span.source, span.text, span.start).parse_type_parameters()


def parse_declaration(source: Source, start: int, doc: str) -> Declaration:
    """The `interface`, `type` or `enum` declaration whose keyword is at `start`."""
    return _Parser(source, source.text, 0, start).parse_declaration(doc)


def get_comment_text(comment: str) -> str:
    """A JSDoc comment's description, on one line."""
    return " ".join(re.sub(r"(?m)^\s*\*|(?<!\S)@\w(?s:.*)", "", comment[len("/**") : -len("*/")]).split())


def _decode_string(token: str) -> str:
    def decode(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3]
        is_code = digits and re.fullmatch(r"[0-9a-fA-F]+", digits) and int(digits, 16) <= 0x10FFFF
        return chr(int(digits, 16)) if is_code else _SIMPLE_ESCAPES.get(escape[4], escape[0][1:])

    return _ESCAPE.sub(decode, token[1:-1])


class _Parser:
    """Recursive descent over `text`, which starts at `offset` in the source. The token at its end is empty."""

    def __init__(self, source: Source, text: str, offset: int, position: int = 0) -> None:
        self._source, self._text, self._offset = source, text, offset
        self._depth = 0
        self._seek(position)

    # Tokens

    def _match(self, position: int) -> re.Match[str]:
        match = _TOKEN.match(self._text, position)
        assert match is not None
        return match

    def _seek(self, position: int) -> None:
        self._current = self._match(position)
        self._token: str = self._current["token"]

    def _advance(self) -> str:
        token = self._token
        self._seek(self._current.end())
        return token

    def _peek(self) -> str:
        return str(self._match(self._current.end())["token"])

    def _is_on_same_line(self) -> bool:
        return "\n" not in self._current["trivia"]

    def _get_start(self) -> int:
        return self._offset + self._current.start("token")

    def _make_span(self, start: int) -> Span:
        """From `start` to the end of the previous token."""
        return Span(self._source, start, self._offset + self._current.start())

    def _make_error(self, expected: str) -> CompileError:
        span = Span(self._source, self._get_start(), self._offset + self._current.end())
        found = f"'{self._token}'" if self._token else "its end"
        return CompileError.at(span, f"invalid type annotation: expected {expected}, found {found}")

    def accept(self, *tokens: str) -> bool:
        is_next = self._token in tokens
        if is_next:
            self._advance()
        return is_next

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self._make_error(f"'{token}'" if token else "the end of the type")

    def _is_name(self) -> bool:
        return self._token.replace("$", "_").isidentifier()

    def _is_string(self) -> bool:
        return len(self._token) > 1 and self._token[0] in "'\"`"

    def _parse_name(self) -> str:
        if not self._is_name():
            raise self._make_error("a name")
        return self._advance()

    def _parse_key(self) -> str:
        if self._is_string():
            return _decode_string(self._advance())
        return self._advance() if self._token[:1].isdigit() else self._parse_name()

    def _skip_brackets(self) -> None:
        opener, depth = self._token, 0
        while True:
            if not self._token:
                raise self._make_error(f"'{_CLOSERS[opener]}'")
            depth += (self._token == opener) - (self._token == _CLOSERS[opener])
            self._advance()
            if depth == 0:
                return

    # Types

    def parse_type(self) -> TypeTree:
        start = self._get_start()
        if self._depth == _MAX_DEPTH:
            raise self._make_error(f"at most {_MAX_DEPTH} levels of nesting")
        self._depth += 1
        tree = self._parse_operands("|")
        if self._is_on_same_line() and self.accept("extends"):
            self.parse_type()
            if self.accept("?"):
                self.parse_type()
                self.expect(":")
                self.parse_type()
            tree = Unsupported(self._make_span(start))
        self._depth -= 1
        return tree

    def _parse_operands(self, operator: str) -> TypeTree:
        self.accept(operator)
        start, members = self._get_start(), list[TypeTree]()
        while not members or self.accept(operator):
            members.append(self._parse_operands("&") if operator == "|" else self._parse_postfix())
        kind = Union if operator == "|" else Intersection
        return members[0] if len(members) == 1 else kind(self._make_span(start), tuple(members))

    def _parse_postfix(self) -> TypeTree:
        start = self._get_start()
        prefixes = []
        while self._token in ("readonly", "keyof", "typeof", "unique", "infer", "new", "abstract", "!", "..."):
            prefixes.append(self._advance())
        is_nullable = self._token == "?" and self._peek() not in ("", ",", ")", ">", "=", "|", "}") and self.accept("?")
        tree = self._parse_primary()
        while self._is_on_same_line() and self.accept("["):
            if self.accept("]"):
                tree = Reference(self._make_span(start), "Array", (tree,))
            else:
                key = self.parse_type()
                self.expect("]")
                tree = IndexedAccess(self._make_span(start), tree, key)
        self.accept("!")
        is_nullable |= self._token == "?" and self._peek() in ("", ",", ")", ">", "=", "|", "}") and self.accept("?")
        span = self._make_span(start)
        if not {"readonly", "!"}.issuperset(prefixes):
            return Unsupported(span)
        return Union(span, (tree, Reference(span, "null"))) if is_nullable else tree

    def _parse_primary(self) -> TypeTree:
        start = self._get_start()
        if self._token == "<" or (self._token == "(" and self._is_before_arrow()):
            return self._parse_function("=>")
        if self._token == "function" and self._peek() == "(":
            self._advance()
            return self._parse_function(":")
        if self.accept("("):
            tree = self.parse_type()
            self.expect(")")
            return tree
        if self._token == "{":
            return self._parse_object()
        if self.accept("["):
            elements = tuple(each.type for each in self._parse_parameters("]"))
            return TupleType(self._make_span(start), elements)
        if self.accept("*", "?"):
            return Reference(self._make_span(start), "any")
        if self._token.startswith("`") and "${" in self._token:
            self._advance()
            return Reference(self._make_span(start), "string")
        if (value := self._parse_literal()) is not None:
            return Literal(self._make_span(start), value)
        return self._parse_reference()

    def _parse_literal(self) -> str | float | bool | None:
        if self._is_string():
            return _decode_string(self._advance())
        if self._token in ("true", "false"):
            return self._advance() == "true"
        if self._token != "-" and not self._token[:1].isdigit():
            return None
        sign = -1 if self.accept("-") else 1
        try:
            value = float(int(self._token, 0) if self._token[1:2].lower() in ("x", "o", "b") else self._token)
        except ValueError, OverflowError:
            raise self._make_error("a number") from None
        self._advance()
        return sign * value

    def _parse_reference(self) -> TypeTree:
        start, specifier = self._get_start(), None
        if self._token == "import" and self._peek() == "(":
            self._advance()
            self.expect("(")
            specifier = self._parse_key()
            self.expect(")")
            self.expect(".")
        if not self._is_name():
            raise self._make_error("a type")
        name = self._advance()
        if name == "asserts" and self._is_on_same_line() and self._is_name():
            self.parse_type()
            return Reference(self._make_span(start), "void")
        if self._is_on_same_line() and self.accept("is"):
            self.parse_type()
            return Reference(self._make_span(start), "boolean")
        while self.accept(".") and self._token != "<":
            name += "." + self._parse_name()
        arguments = []
        if self.accept("<"):
            while not self.accept(">"):
                arguments.append(self.parse_type())
                if self._token != ">":
                    self.expect(",")
        return Reference(self._make_span(start), name, tuple(arguments), specifier)

    def _is_before_arrow(self) -> bool:
        position = self._current.start()
        self._skip_brackets()
        is_before_arrow = self._token == "=>"
        self._seek(position)
        return is_before_arrow

    def _parse_function(self, result_marker: str) -> TypeTree:
        start = self._get_start()
        self.parse_type_parameters()
        self.expect("(")
        parameters = tuple(each for each in self._parse_parameters(")") if each.name != "this")
        result = self.parse_type() if self.accept(result_marker) else Reference(self._make_span(start), "void")
        return FunctionType(self._make_span(start), parameters, result)

    def _parse_parameters(self, closer: str) -> list[Member]:
        """Also a tuple's elements. A rest parameter is `Unsupported`."""
        parameters = []
        while not self.accept(closer):
            start, position, name = self._get_start(), self._current.start(), ""
            is_rest = self.accept("...")
            if self._token in ("{", "["):
                self._skip_brackets()
            elif self._is_name():
                name = self._advance()
            is_optional = self.accept("?")
            if not self.accept(":"):
                self._seek(position)
                name, is_optional = "", False
            tree = self.parse_type()
            is_optional |= self.accept("=", "?")
            parameters.append(Member(name, Unsupported(self._make_span(start)) if is_rest else tree, is_optional))
            if self._token != closer:
                self.expect(",")
        return parameters

    def _parse_object(self) -> TypeTree:
        start, members, calls, is_dictionary = self._get_start(), list[Member](), list[TypeTree](), False
        self.expect("{")
        while not self.accept("}"):
            comments = re.findall(r"(?s)/\*\*.+?\*/", self._current["trivia"])
            member_start = self._get_start()
            while self._token in ("readonly", "get", "set", "+", "-") and self._peek() not in (":", "?", "(", "<"):
                self._advance()
            if self._token in ("(", "<"):
                calls.append(self._parse_function(":"))
            elif self._token == "[":
                self._skip_brackets()
                self.accept("+", "-")
                self._parse_member("", member_start)
                is_dictionary = True
            else:
                member = self._parse_member(self._parse_key(), member_start)
                members.append(member._replace(doc=get_comment_text(comments[-1])) if comments else member)
            if not self.accept(",", ";") and self._token != "}" and self._is_on_same_line():
                raise self._make_error("';' or '}'")
        if calls:
            return calls[0] if len(calls) == 1 and not members else Unsupported(self._make_span(start))
        return ObjectType(self._make_span(start), tuple(members), is_dictionary)

    def _parse_member(self, name: str, start: int) -> Member:
        is_optional = self.accept("?")
        if self._token in ("(", "<"):
            return Member(name, self._parse_function(":"), is_optional)
        tree = self.parse_type() if self.accept(":") else Reference(self._make_span(start), "any")
        return Member(name, tree, is_optional or self.accept("="))

    # Declarations

    def parse_type_parameters(self) -> tuple[Member, ...]:
        parameters = []
        if self.accept("<"):
            while not self.accept(">"):
                while self._token in ("const", "in", "out") and self._peek() not in (",", ">", "=", "extends"):
                    self._advance()
                start, name = self._get_start(), self._parse_name()
                bound = self.parse_type() if self.accept("extends") else Reference(self._make_span(start), "unknown")
                parameters.append(Member(name, self.parse_type() if self.accept("=") else bound))
                if self._token != ">":
                    self.expect(",")
        return tuple(parameters)

    def parse_declaration(self, doc: str) -> Declaration:
        keyword, start, name = self._advance(), self._get_start(), self._parse_name()
        span = self._make_span(start)
        parameters = self.parse_type_parameters()
        if keyword == "enum":
            return Declaration(name, self._parse_enum(span), span, doc)
        if keyword == "type":
            self.expect("=")
            return Declaration(name, self.parse_type(), span, doc, parameters)
        bases = []
        while self.accept("extends", ","):
            bases.append(self._parse_reference())
        body = self._parse_object()
        return Declaration(name, Intersection(span, (*bases, body)) if bases else body, span, doc, parameters)

    def _parse_enum(self, span: Span) -> TypeTree:
        """One with computed members, such as flags, is a plain number."""
        members: list[tuple[str, str | float]] = []
        self.expect("{")
        while not self.accept("}"):
            name, previous = self._parse_key(), members[-1][1] if members else -1.0
            value = self._parse_literal() if self.accept("=") else None if isinstance(previous, str) else previous + 1
            if value is None or not (self.accept(",") or self._token == "}"):
                has_strings = any(isinstance(each, str) for each in (value, *(each for _, each in members)))
                return Reference(span, "string" if has_strings else "number")
            members.append((name, value))
        return EnumType(span, tuple(members))
