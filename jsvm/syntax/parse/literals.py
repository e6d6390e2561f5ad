"""The values of literals whose extent the scanner has already found."""

import math
import re
lazy from decimal import Decimal

_RADIXES = {"0x": 16, "0o": 8, "0b": 2}
_ESCAPE = r"(?s)\\(u\{[0-9a-fA-F]+\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[0-3][0-7]{0,2}|[4-7][0-7]?|\r\n|.)"
_SINGLE_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_LINE_CONTINUATIONS = ("\n", "\r", "\r\n", "\u2028", "\u2029")


class InvalidEscapeError(Exception):
    """`offset` is that of the backslash, within the text being read."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


def to_code_units(text: str) -> str:
    """Text with each character beyond U+FFFF split into its surrogates."""
    if text.isascii():
        return text
    return "".join(char if char <= "\uffff" else _encode_surrogates(ord(char) - 0x10000) for char in text)


def _encode_surrogates(offset: int) -> str:
    return chr(0xD800 + (offset >> 10)) + chr(0xDC00 + (offset & 0x3FF))


def to_code_points(units: str) -> str:
    """The inverse of `to_code_units`. Unpaired surrogates stay as they are."""
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def parse_number(raw: str) -> float:
    if raw[0] == "0":
        radix = _RADIXES.get(raw[:2].lower()) or (8 if not raw.strip("01234567") else None)
        if radix:
            try:
                return float(int(raw, radix))
            except OverflowError:
                return math.inf
    return float(raw)


def parse_bigint_digits(raw: str) -> str:
    digits = raw[:-1].replace("_", "")
    if digits.isdigit():
        return digits
    return str(Decimal(int(digits, 0)))  # `str(int)` has a limit on the number of digits.


def unescape(text: str) -> str:
    """The characters that the inside of a string, template or name stands for."""
    return re.sub(_ESCAPE, _decode_escape, text) if "\\" in text else text


def _decode_escape(match: re.Match[str]) -> str:
    escape = match[1]
    if escape[0] in "ux":
        digits = escape[1:].strip("{}")
        if not digits or int(digits, 16) > 0x10FFFF:
            raise InvalidEscapeError(match.start())
        return chr(int(digits, 16))
    if escape[0] in "01234567":
        return chr(int(escape, 8))
    return "" if escape in _LINE_CONTINUATIONS else _SINGLE_ESCAPES.get(escape, escape)


def find_legacy_escape(text: str) -> int | None:
    """The offset of the first escape such as `\\1` or `\\8`, which strict code and templates don't allow."""
    if "\\" not in text:
        return None
    return next((match.start() for match in re.finditer(r"\\(?:\\|(0[0-9]|[1-9]))", text) if match[1]), None)
