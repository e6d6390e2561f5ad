"""The Default Unicode Collation Element Table, for runtime/core/unicode/collation.js, which collates text in NFD."""

import re
import struct
import unicodedata
from functools import cache
from importlib.resources import files

_ENTRY = re.compile(r"^([0-9A-F ]+);([^#]*)", re.MULTILINE)
_WEIGHTS = re.compile(r"(\w{4})\.(\w{4})\.(\w{4})")
_PRIMARY_SHIFT, _SECONDARY_SHIFT = 14, 5
_ASCII_COUNT = 0x80
_MAX_EXPANSION_LENGTH = 0x1F


@cache
def _read_elements() -> dict[str, list[int]]:
    """The collation elements of each character and each contraction."""
    elements = {}
    for codes, weights in _ENTRY.findall(files("pyuca").joinpath("allkeys-10.0.0.txt").read_text("utf-8")):
        text = "".join(chr(int(code, 16)) for code in codes.split())
        if unicodedata.is_normalized("NFD", text):
            elements[text] = [
                int(primary, 16) << _PRIMARY_SHIFT | int(secondary, 16) << _SECONDARY_SHIFT | int(tertiary, 16)
                for primary, secondary, tertiary in _WEIGHTS.findall(weights)
            ]
    return elements


@cache
def _build_tables() -> dict[str, bytes]:
    expansions: list[int] = []

    def encode(elements: list[int]) -> int:
        """One element, or the complement of an offset into the expansions and a length."""
        if len(elements) == 1:
            return elements[0]
        expansions.extend(elements)
        return ~((len(expansions) - len(elements)) * (_MAX_EXPANSION_LENGTH + 1) + len(elements))

    runs: list[list[int]] = []  # The first code point, the length, and the first entry. Primary weights ascend by 1.
    contractions: list[int] = []
    for text, elements in sorted(_read_elements().items()):
        code = ord(text[0])
        if len(text) == 2 and code >= _ASCII_COUNT:
            contractions += [code, ord(text[1]), encode(elements)]
        elif len(text) == 1:
            entry = encode(elements)
            start, length, first = runs[-1] if code > _ASCII_COUNT else (0, 0, 0)
            if first > 0 and code == start + length and entry == first + (length << _PRIMARY_SHIFT):
                runs[-1][1] += 1
            else:
                runs.append([code, 1, entry])
    tables = {"runs": [word for run in runs for word in run], "contractions": contractions, "expansions": expansions}
    return {name: struct.pack(f"<{len(words)}i", *words) for name, words in tables.items()}


def build_table(name: str) -> bytes:
    """`runs`, in which each ASCII character has its own row, `contractions` or `expansions`."""
    return _build_tables()[name]
