"""Reads JSDoc comments into tags, and finds those that `tsc` attaches to a node."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jsvm.abi.type_syntax import Member, ObjectType, Omissible, Reference, TypeTree, parse_type
from jsvm.diagnostics import CompileError
from jsvm.syntax.source import Source, Span

_MARGIN = re.compile(r"^[ \t]*\*", re.MULTILINE)
_TAG_OR_CODE = re.compile(r"`[^`\n]*`|(?<!\S)@([A-Za-z]+)\s*")
_TAG_NAME = re.compile(r"\s*(?:\[\s*((?:[\w$.]|\[\])+)(?:[^\][]|\[[^\]]*\])*\]|`?((?:[\w$.]|\[\])+)`?)\s*")
_TYPE_START = re.compile(r"\{(?!@)")
_BRACE_OR_STRING = re.compile(r"""[{}]|"[^"\n]*"|'[^'\n]*'""")
_SYNONYMS = {"arg": "param", "argument": "param", "return": "returns", "prop": "property", "satisfies": "type"}
_NAMING_TAGS = ("param", "property", "typedef", "callback")
# The tags that start a declaration of their own within a comment, and the tags that continue it.
_CHILD_TAGS = {"typedef": ("property", "type"), "callback": ("param", "returns"), "overload": ("param", "returns")}


class Tag(NamedTuple):
    """`@kind {type} name text`. A missing name is empty."""

    kind: str
    type: Span | None
    name: str
    text: str
    span: Span
    source: str = ""  # The type's text, with the comment's margin blanked.
    is_optional: bool = False


class Doc(NamedTuple):
    text: str = ""
    tags: tuple[Tag, ...] = ()

    def list_tags(self, kind: str) -> list[Tag]:
        return [tag for tag in self.tags if tag.kind == kind]

    def find_typed(self, kind: str) -> Tag | None:
        return next((tag for tag in self.list_tags(kind) if tag.type), None)


def merge_docs(docs: Iterable[Doc]) -> Doc:
    """Earlier ones take precedence."""
    distinct = list(dict.fromkeys(docs))
    return Doc(next((doc.text for doc in distinct if doc.text), ""), tuple(tag for doc in distinct for tag in doc.tags))


def parse_member(tag: Tag, siblings: Sequence[Tag] = ()) -> Member:
    """A tag's name and type. The `siblings` named `name.field` or `name[].field` are its fields."""
    if tag.type is None:
        raise CompileError.at(tag.span, f"@{tag.kind} needs a type here", f"write @{tag.kind} {{number}} {tag.name}")
    tree, is_optional = parse_type(tag.type, tag.source), tag.is_optional
    if isinstance(tree, Omissible):
        tree, is_optional = tree.type, True
    if tag.name and (fields := parse_fields(siblings, f"{tag.name}.") or parse_fields(siblings, f"{tag.name}[].")):
        tree = replace_object_keyword(tree, fields)
    return Member(tag.name.rpartition(".")[2], tree, is_optional, tag.text)


def parse_fields(tags: Sequence[Tag], prefix: str = "") -> tuple[Member, ...]:
    own = [tag for tag in tags if tag.name.startswith(prefix) and "." not in tag.name.removeprefix(prefix)]
    return tuple(parse_member(tag, tags) for tag in own)


def replace_object_keyword(tree: TypeTree, fields: tuple[Member, ...]) -> TypeTree:
    """`Object` and `Object[]` get the fields. Beside any other type, they are only documentation."""
    match tree:
        case Reference(span, "Object" | "object", ()):
            return ObjectType(span, fields)
        case Reference(_, "Array", (element,)):
            return tree._replace(arguments=(replace_object_keyword(element, fields),))
    return tree


class Comments:
    """The comments of one file, given as (start, end) offsets in order."""

    def __init__(self, source: Source, ranges: Sequence[tuple[int, int]]) -> None:
        self._source = source
        self._ranges = ranges
        self._ends = [end for _, end in ranges]

    def find_before(self, position: int, ignored: str = "") -> Doc:
        """The nearest JSDoc comment before `position`, past white space, other comments and the `ignored` characters.

        The type declarations in it are left out.
        """
        for index in reversed(range(bisect_right(self._ends, position))):
            start, end = self._ranges[index]
            if "".join(self._source.text[end:position].split()).strip(ignored):
                break
            position = start
            if self._is_jsdoc(start) and (doc := self._read_comment(start, end)[0]) != Doc():
                return doc
        return Doc()

    def list_declarations(self) -> list[Doc]:
        """Each `@typedef`, `@callback` and `@import`, as a comment that starts with that tag."""
        pattern = re.compile(r"@(typedef|callback|import)\b")
        ranges = [each for each in self._ranges if self._is_jsdoc(each[0]) and pattern.search(self._source.text, *each)]
        return [doc for each in ranges for doc in self._read_comment(*each)[1:] if doc.tags[0].kind != "overload"]

    def _is_jsdoc(self, start: int) -> bool:
        return self._source.text.startswith("/**", start)

    def _read_comment(self, start: int, end: int) -> list[Doc]:
        """What it says of the next node, and then each of its declarations."""
        offset = start + len("/**")
        # The margin becomes spaces, so that offsets are unchanged.
        body = _MARGIN.sub(lambda margin: " " * len(margin[0]), self._source.text[offset : end - len("*/")])
        starts = [match for match in _TAG_OR_CODE.finditer(body) if match[1]]
        ends = [*(match.start() for match in starts), len(body)]
        first_line, _, rest = body[: ends[0]].partition("\n")
        text = f"{first_line.strip()}\n{textwrap.dedent(rest)}".strip()

        own: list[Tag] = []
        declarations: list[list[Tag]] = []
        children: tuple[str, ...] = ()
        for match, tag_end in zip(starts, ends[1:], strict=True):
            tag = self._read_tag(body, offset, match, tag_end)
            if tag.kind in _CHILD_TAGS or tag.kind == "import":
                declarations.append([tag])
                children = _CHILD_TAGS.get(tag.kind, ())
            elif tag.kind in children and not (tag.kind == "type" and declarations[-1][0].type):
                declarations[-1].append(tag)
                children = () if tag.kind == "returns" else children
            else:
                own.append(tag)
        templates = [tag for tag in own if tag.kind == "template"]
        is_about_node = not declarations or any(tag.kind in ("param", "returns", "type") for tag in own)
        declared = [Doc(tags[0].text or ("" if is_about_node else text), (*tags, *templates)) for tags in declarations]
        return [Doc(text, tuple(own)) if is_about_node else Doc(), *declared]

    def _read_tag(self, body: str, offset: int, start: re.Match[str], end: int) -> Tag:
        kind, position = _SYNONYMS.get(start[1], start[1]), start.end()
        span = Span(self._source, offset + start.start(), offset + start.end(1))
        extent: tuple[int, int] | None = None
        named = None
        if kind in _NAMING_TAGS and (named := _TAG_NAME.match(body, position, end)):
            position = named.end()
        if kind != "import" and _TYPE_START.match(body, position, end):
            close = _find_closing_brace(body, position, end)
            # Without its closing brace, the opening one stays, so that the type is reported as invalid.
            extent, position = (position + (close < end), close), min(close + 1, end)
        elif kind in ("type", "enum") and position < end:
            line_end = body.find("\n", position, end)
            extent = position, end if line_end < 0 else line_end
            position = extent[1]
        if kind in _NAMING_TAGS and not named and (named := _TAG_NAME.match(body, position, end)):
            position = named.end()
        text = " ".join(body[position:end].split()).removeprefix("- ")
        type_span = Span(self._source, offset + extent[0], offset + extent[1]) if extent else None
        name, is_optional = (named[1] or named[2], bool(named[1])) if named else ("", False)
        return Tag(kind, type_span, name, text, span, body[slice(*extent)] if extent else "", is_optional)


def _find_closing_brace(text: str, start: int, end: int) -> int:
    depth = 0
    for match in _BRACE_OR_STRING.finditer(text, start, end):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0:
            return match.start()
    return end
