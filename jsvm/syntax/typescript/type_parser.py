"""A recursive-descent recognizer for TypeScript's types. Each method consumes one construct at the cursor."""

from jsvm.diagnostics import CompileError
from jsvm.syntax.limits import MAX_NESTING, make_nesting_error
from jsvm.syntax.source import Source
from jsvm.syntax.typescript.cursor import TokenCursor

# fmt: off
_KEYWORD_TYPES = frozenset([
    "any", "bigint", "boolean", "false", "never", "null", "number", "object", "string", "symbol", "this", "true",
    "undefined", "unknown", "void",
])
# fmt: on
_MEMBER_NAME_FOLLOWERS = ("(", "<", "?", ":", ",", ";", "}")


class TypeParser(TokenCursor):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._depth = 0
        self._failures: dict[int, CompileError] = {}  # Of type arguments, so that `a < b < c ...` takes linear time.

    def parse_type(self, allows_conditional: bool = True) -> None:
        if self._depth > MAX_NESTING:
            raise make_nesting_error(self.source, self.start)
        self._depth += 1
        try:
            if self._starts_function_type():
                self.accept("abstract")
                self.accept("new")
                self._parse_parameters()
                self.expect("=>")
                self.parse_result_type()
                return
            self.accept("|", "&")
            self._parse_operator_type(allows_conditional)
            while self.accept("|", "&"):
                self.accept("&")
                self._parse_operator_type(allows_conditional)
            if allows_conditional and not self.starts_line and self.accept("extends"):
                self.parse_type(allows_conditional=False)
                self.expect("?")
                self.parse_type()
                self.expect(":")
                self.parse_type()
        except RecursionError:
            raise make_nesting_error(self.source, self.start) from None
        finally:
            self._depth -= 1

    def parse_result_type(self) -> None:
        """A type, or a predicate: `x is T`, `asserts x` or `asserts x is T`."""
        checkpoint = self.previous_end
        if self.accept("asserts") and self.kind == "word" and not self.starts_line and self.text != "is":
            self.advance()
            if self.starts_line or not self.accept("is"):
                return
        else:
            self.seek(checkpoint)
            if self.kind == "word" and self.peek() == "is":
                self.advance()
                if self.starts_line or not self.accept("is"):
                    self.seek(checkpoint)
        self.parse_type()

    def parse_type_arguments(self) -> None:
        start = self.start
        if start in self._failures:
            raise self._failures[start].with_traceback(None)
        try:
            self.expect("<")
            self.parse_type()
            while self.accept(",") and self.text != ">":
                self.parse_type()
            self.expect(">")
        except CompileError as error:
            self._failures[start] = error
            raise

    def parse_type_parameters(self) -> None:
        self.expect("<")
        while True:
            while self.text in ("const", "in", "out") and self.peek() not in (",", ">", "=", "extends"):
                self.advance()
            self.expect_name()
            if self.accept("extends"):
                self.parse_type()
            if self.accept("="):
                self.parse_type()
            if not self.accept(",") or self.text == ">":
                break
        self.expect(">")

    def parse_type_list(self) -> None:
        """The types after `extends` or `implements`."""
        self.parse_type()
        while self.accept(","):
            self.parse_type()

    def parse_declaration(self) -> None:
        """An `interface`, or a `type` alias with its semicolon."""
        is_interface = self.expect_name() == "interface"
        self.expect_name()
        if self.text == "<":
            self.parse_type_parameters()
        if is_interface:
            if self.accept("extends"):
                self.parse_type_list()
            self._parse_object_type()
            return
        self.expect("=")
        self.parse_type()
        if not (self.accept(";") or self.starts_line or self.text in ("}", "")):
            raise self.make_error("';'")

    def parse_index_signature(self) -> None:
        self.expect("[")
        self.expect_name()
        self.expect(":")
        self.parse_type()
        self.accept(",")
        self.expect("]")
        if self.accept(":"):
            self.parse_type()

    def starts_index_signature(self) -> bool:
        checkpoint = self.previous_end
        is_match = self.accept("[") and self.kind == "word" and self.peek() == ":"
        self.seek(checkpoint)
        return is_match

    def _starts_function_type(self) -> bool:
        if self.text != "(":
            return self.text in ("<", "new") or (self.text == "abstract" and self.peek() == "new")
        checkpoint = self.previous_end
        self.advance()
        is_match = self.text in (")", "...")
        if self.kind == "word" or self.text in ("{", "["):
            self.skip_operand_or_token()
            is_match = self.text in (":", ",", "?", "=") or (self.text == ")" and self.peek() == "=>")
        self.seek(checkpoint)
        return is_match

    def _parse_parameters(self) -> None:
        if self.text == "<":
            self.parse_type_parameters()
        self.expect("(")
        while not self.accept(")"):
            self.accept("...")
            if self.text in ("{", "["):
                self.skip_operand_or_token()
            else:
                self.expect_name()
            self.accept("?")
            if self.accept(":"):
                self.parse_type()
            if self.text != ")":
                self.expect(",")

    def _parse_operator_type(self, allows_conditional: bool) -> None:
        while self.text in ("keyof", "readonly", "unique") and self.peek() not in (",", ">", ")", "]", ";", "."):
            self.advance()
        if self.text == "infer" and self.peek()[:1].replace("$", "_").isidentifier():
            self.advance()
            self.advance()
            checkpoint = self.previous_end
            if self.accept("extends"):
                self.parse_type(allows_conditional=False)
                if allows_conditional and self.text == "?":  # The `extends` belongs to a conditional type.
                    self.seek(checkpoint)
            return
        self._parse_primary_type()
        while not self.starts_line and self.accept("["):
            if self.text != "]":
                self.parse_type()
            self.expect("]")

    def _parse_primary_type(self) -> None:
        if self.kind in ("number", "string") or (self.text in _KEYWORD_TYPES and self.peek() != "."):
            self.advance()
        elif self.accept("-"):
            if self.kind != "number":
                raise self.make_error("a number")
            self.advance()
        elif self.accept("("):
            self.parse_type()
            self.expect(")")
        elif self.text == "`":
            while self.skip_template_text():
                self.parse_type()
                if self.source.text[self.start : self.end] != "}":
                    raise self.make_error("'}'")
        elif self.text == "{":
            self._parse_object_type()
        elif self.text == "[":
            self._parse_tuple_type()
        elif self.kind == "word":
            self._parse_type_reference()
        else:
            raise self.make_error("a type")

    def _parse_type_reference(self) -> None:
        """`A.B<T>`, which may start with `typeof` or `import("m")`."""
        self.accept("typeof")
        if self.expect_name() == "import" and self.text == "(":
            self.skip_operand_or_token()
        while self.accept("."):
            self.expect_name()
        if self.text == "<" and not self.starts_line:
            self.parse_type_arguments()

    def _parse_tuple_type(self) -> None:
        self.expect("[")
        while not self.accept("]"):
            self.accept("...")
            checkpoint = self.previous_end
            if self.kind == "word":  # It may be a label.
                self.advance()
                self.accept("?")
                if not self.accept(":"):
                    self.seek(checkpoint)
            self.accept("...")
            self.parse_type()
            self.accept("?")
            if self.text != "]":
                self.expect(",")

    def _parse_object_type(self) -> None:
        self.expect("{")
        while not self.accept("}"):
            self._parse_member()
            if not (self.accept(";", ",") or self.starts_line or self.text == "}"):
                raise self.make_error("';'")

    def _parse_member(self) -> None:
        """A property, method, call, construct or index signature, or the member of a mapped type."""
        self.accept("+", "-")
        while self.text in ("readonly", "get", "set") and self.peek() not in _MEMBER_NAME_FOLLOWERS:
            self.advance()
        if self.starts_index_signature():
            self.parse_index_signature()
            return
        if self.text == "[":
            self._parse_bracketed_key()
        elif self.kind in ("word", "string", "number"):
            self.advance()
        elif self.text not in ("(", "<"):
            raise self.make_error("a member or '}'")
        self.accept("+", "-")
        self.accept("?")
        if self.text in ("(", "<"):
            self._parse_parameters()
        if self.accept(":"):
            self.parse_result_type()

    def _parse_bracketed_key(self) -> None:
        """`[K in T as U]`, or a computed key."""
        checkpoint = self.previous_end
        self.advance()
        if self.kind != "word" or self.peek() != "in":
            self.seek(checkpoint)
            self.skip_operand_or_token()
            return
        self.advance()
        self.advance()
        self.parse_type()
        if self.accept("as"):
            self.parse_type()
        self.expect("]")
