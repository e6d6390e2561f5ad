"""Case mappings, as the `CaseRule` records of runtime/core/unicode/case-rules.js."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

_CASED_CHARACTERS = range(0x20000)  # Only the first two planes have case.
_BMP = range(0x10000)
_MAX_STRIDE = 2


@dataclass
class _CaseRule:
    start: int
    delta: int
    length: int = 1
    stride: int = 1


def _encode_rules(mapping: dict[int, int]) -> bytes:
    rules: list[_CaseRule] = []
    for code, mapped in sorted(mapping.items()):
        if mapped == code:
            continue
        if rules and (last := rules[-1]).delta == mapped - code:
            gap = code - (last.start + last.length - 1)
            if gap == last.stride or (last.length == 1 and gap <= _MAX_STRIDE):
                last.length, last.stride = last.length + gap, gap
                continue
        rules.append(_CaseRule(code, mapped - code))
    return b"".join(struct.pack("<iiHH", rule.start, rule.delta, rule.length, rule.stride) for rule in rules)


def _get_single_mappings(convert: Callable[[str], str], codes: range) -> dict[int, int]:
    return {code: ord(mapped) for code in codes if len(mapped := convert(chr(code))) == 1}


def build_simple_mapping(convert: Callable[[str], str]) -> bytes:
    """The rules for the code points that `convert` maps to one code point."""
    return _encode_rules(_get_single_mappings(convert, _CASED_CHARACTERS))


def build_upper_case_expansions() -> bytes:
    """Rows of four i32: a code point, and the two or three that it maps to, padded with 0."""
    expansions = [(code, upper) for code in _BMP if len(upper := chr(code).upper()) > 1]
    return b"".join(struct.pack("<4i", code, *map(ord, upper.ljust(3, "\0"))) for code, upper in expansions)


def build_case_folding() -> bytes:
    """Canonicalize with the flag u or v. Simple case folding equates the code points with equal full foldings."""
    representatives: dict[str, int] = {}
    mapping = {}
    for code in _CASED_CHARACTERS:
        folded = chr(code).casefold()
        mapping[code] = ord(folded) if len(folded) == 1 else representatives.setdefault(folded, code)
    return _encode_rules(mapping)


def build_legacy_case_folding() -> bytes:
    """Canonicalize without those flags: the upper case of a code unit, except from outside ASCII into it."""
    mapping = _get_single_mappings(str.upper, _BMP)
    return _encode_rules({code: upper for code, upper in mapping.items() if code < 0x80 or upper >= 0x80})
