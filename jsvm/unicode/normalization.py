"""The tables of runtime/core/unicode/normalization.js. Hangul syllables are computed there, and have no rows."""

import struct
import sys
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

type DecomposedForm = Literal["NFD", "NFKD"]

_HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)


def _list_decompositions(form: DecomposedForm) -> Iterator[tuple[int, bytes]]:
    for code in range(sys.maxunicode + 1):
        if not unicodedata.is_normalized(form, chr(code)) and code not in _HANGUL_SYLLABLES:
            yield code, unicodedata.normalize(form, chr(code)).encode("utf-16-le")


def build_decompositions(form: DecomposedForm) -> bytes:
    """The u32 size of the `Decomposition` rows, the rows, and the UTF-16 text that they index."""
    rows, text = bytearray(), bytearray()
    for code, decomposition in _list_decompositions(form):
        rows += struct.pack("<iHH", code, len(text) // 2, len(decomposition) // 2)
        text += decomposition
    return struct.pack("<I", len(rows)) + rows + text


def build_compositions() -> bytes:
    """Sorted rows of three i32: two code points and their primary composite."""
    pairs = [
        (*(int(part, 16) for part in unicodedata.decomposition(chr(code)).split()), code)
        for code, _ in _list_decompositions("NFD")
        if unicodedata.is_normalized("NFC", chr(code))
    ]
    return b"".join(struct.pack("<3i", *row) for row in sorted(pairs))


def build_combining_classes() -> bytes:
    """Sorted rows of two i32: the first code point of a run, and the canonical combining class of the run."""
    runs = groupby(range(sys.maxunicode + 1), lambda code: unicodedata.combining(chr(code)))
    return b"".join(struct.pack("<2i", next(codes), combining_class) for combining_class, codes in runs)
