"""The properties that ECMAScript's `\\p{...}` can name, for runtime/core/regexp/properties.js.

A table is a directory, a line feed, and entries. The directory has ` key key :offset;` for each entry, and a key that
several entries have stands for their union. An entry is unsigned LEB128 integers: a count of ranges, the gap before
each and its length, a count of strings, and the length and the code points of each.
"""

import re
import struct
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from backrefs.uniprops.unidata.alias import unicode_alias
from backrefs.uniprops.unidata.binary import unicode_binary
from backrefs.uniprops.unidata.script import unicode_scripts
from backrefs.uniprops.unidata.scriptextensions import unicode_script_extensions
lazy import emoji

# Patterns must spell names exactly, and the library keeps them only in a loose form. Aliases follow a slash.
_BINARY_PROPERTIES = """
    ASCII ASCII_Hex_Digit/AHex Alphabetic/Alpha Any Assigned Bidi_Control/Bidi_C Bidi_Mirrored/Bidi_M Case_Ignorable/CI
    Cased Changes_When_Casefolded/CWCF Changes_When_Casemapped/CWCM Changes_When_Lowercased/CWL
    Changes_When_NFKC_Casefolded/CWKCF Changes_When_Titlecased/CWT Changes_When_Uppercased/CWU Dash
    Default_Ignorable_Code_Point/DI Deprecated/Dep Diacritic/Dia Emoji Emoji_Component/EComp Emoji_Modifier/EMod
    Emoji_Modifier_Base/EBase Emoji_Presentation/EPres Extended_Pictographic/ExtPict Extender/Ext Grapheme_Base/Gr_Base
    Grapheme_Extend/Gr_Ext Hex_Digit/Hex IDS_Binary_Operator/IDSB IDS_Trinary_Operator/IDST ID_Continue/IDC ID_Start/IDS
    Ideographic/Ideo Join_Control/Join_C Logical_Order_Exception/LOE Lowercase/Lower Math Noncharacter_Code_Point/NChar
    Pattern_Syntax/Pat_Syn Pattern_White_Space/Pat_WS Quotation_Mark/QMark Radical Regional_Indicator/RI
    Sentence_Terminal/STerm Soft_Dotted/SD Terminal_Punctuation/Term Unified_Ideograph/UIdeo Uppercase/Upper
    Variation_Selector/VS White_Space/WSpace/space XID_Continue/XIDC XID_Start/XIDS
"""
_GENERAL_CATEGORIES = """
    C/Other Cc/Control/cntrl Cf/Format Cn/Unassigned Co/Private_Use Cs/Surrogate L/Letter LC/Cased_Letter
    Ll/Lowercase_Letter Lm/Modifier_Letter Lo/Other_Letter Lt/Titlecase_Letter Lu/Uppercase_Letter M/Mark/Combining_Mark
    Mc/Spacing_Mark Me/Enclosing_Mark Mn/Nonspacing_Mark N/Number Nd/Decimal_Number/digit Nl/Letter_Number
    No/Other_Number P/Punctuation/punct Pc/Connector_Punctuation Pd/Dash_Punctuation Pe/Close_Punctuation
    Pf/Final_Punctuation Pi/Initial_Punctuation Po/Other_Punctuation Ps/Open_Punctuation S/Symbol Sc/Currency_Symbol
    Sk/Modifier_Symbol Sm/Math_Symbol So/Other_Symbol Z/Separator Zl/Line_Separator Zp/Paragraph_Separator
    Zs/Space_Separator
"""
_CASED_LETTERS = ("Ll", "Lt", "Lu")
_IRREGULAR_SCRIPT_NAMES = {"signwriting": "SignWriting"}
_SHARED_SCRIPTS = ("common", "inherited")
_CLASS_RANGE = re.compile(r"\\?(.)(?:-\\?(.))?", re.DOTALL)
_MAX_RUN_LENGTH = 0xFFFF


class _Entry(NamedTuple):
    keys: Sequence[str]
    ranges: Sequence[range] = ()
    strings: Sequence[str] = ()


def _parse_ranges(character_class: str) -> list[range]:
    """The library gives each property as the contents of a character class."""
    return [range(ord(first), ord(last or first) + 1) for first, last in _CLASS_RANGE.findall(character_class)]


def _get_binary_ranges(name: str) -> list[range]:
    return _parse_ranges(unicode_binary[name.replace("_", "").lower()])


def _list_gaps_and_lengths(ranges: Iterable[range]) -> list[int]:
    return [end - start for start, end in pairwise([0, *chain.from_iterable((r.start, r.stop) for r in ranges)])]


def _encode_integers(integers: Iterable[int]) -> bytes:
    encoded = bytearray()
    for integer in integers:
        while integer >= 0x80:
            encoded.append(integer & 0x7F | 0x80)
            integer >>= 7
        encoded.append(integer)
    return bytes(encoded)


def _encode_table(entries: Iterable[_Entry]) -> bytes:
    directory, body = "", b""
    offsets: dict[bytes, int] = {}
    for keys, ranges, strings in entries:
        characters = chain.from_iterable((len(string), *map(ord, string)) for string in strings)
        encoded = _encode_integers([len(ranges), *_list_gaps_and_lengths(ranges), len(strings), *characters])
        if encoded not in offsets:
            offsets[encoded] = len(body)
            body += encoded
        directory += f" {' '.join(keys)} :{offsets[encoded]};"
    return f"{directory}\n".encode() + body


def _list_category_entries() -> Iterator[_Entry]:
    ranges: dict[str, list[range]] = {}
    start = 0
    for category, members in groupby(map(unicodedata.category, map(chr, range(sys.maxunicode + 1)))):
        end = start + len(list(members))
        ranges.setdefault(category, []).append(range(start, end))
        start = end
    names = {aliases.partition("/")[0]: aliases.split("/") for aliases in _GENERAL_CATEGORIES.split()}
    for category, category_ranges in ranges.items():
        aliases = [*names[category], *names[category[0]], *(names["LC"] if category in _CASED_LETTERS else ())]
        yield _Entry([f"gc={alias}" for alias in aliases], category_ranges)


def _get_script_name(loose_name: str, ranges: Sequence[range]) -> str:
    """Restores the word breaks of a name such as "olditalic" from the name of a block that the script is in."""
    pattern = re.compile(rf"\b{'[ -]?'.join(loose_name)}\b", re.IGNORECASE)
    found = next(filter(None, (pattern.search(unicodedata.block(chr(each.start))) for each in ranges)), None)
    words = re.split("[ -]", found[0] if found else loose_name)
    return _IRREGULAR_SCRIPT_NAMES.get(loose_name) or "_".join(map(str.capitalize, words))


def _get_script_extension_ranges(script: str) -> list[range]:
    """The library leaves in Common and Inherited the characters whose extensions list other scripts instead."""
    ranges = _parse_ranges(unicode_script_extensions[script])
    if script not in _SHARED_SCRIPTS:
        return ranges
    codes = set(chain.from_iterable(ranges))
    for other, character_class in unicode_script_extensions.items():
        if other != script and not other.startswith("^"):
            codes.difference_update(*_parse_ranges(character_class))
    starts = sorted(code for code in codes if code - 1 not in codes)
    return list(map(range, starts, sorted(code + 1 for code in codes if code + 1 not in codes), strict=True))


def _list_script_entries() -> Iterator[_Entry]:
    for script, character_class in unicode_scripts.items():
        if script.startswith("^") or not character_class:
            continue
        ranges = _parse_ranges(character_class)
        codes = [code.capitalize() for code, name in unicode_alias["script"].items() if name == script]
        names = dict.fromkeys([_get_script_name(script, ranges), *codes])
        yield _Entry([f"sc={name}" for name in names], ranges)
        yield _Entry([f"scx={name}" for name in names], _get_script_extension_ranges(script))


def build_character_properties() -> bytes:
    names = [aliases.split("/") for aliases in _BINARY_PROPERTIES.split()]
    binary_entries = [_Entry(keys, _get_binary_ranges(keys[0])) for keys in names]
    return _encode_table([*_list_category_entries(), *binary_entries, *_list_script_entries()])


def build_identifier_properties() -> bytes:
    return _encode_table(_Entry([name], _get_binary_ranges(name)) for name in ("ID_Start", "ID_Continue"))


def _classify_emoji(sequence: str) -> str:
    if "\N{ZERO WIDTH JOINER}" in sequence:
        return "RGI_Emoji_ZWJ_Sequence"
    if len(sequence.removesuffix("\N{VARIATION SELECTOR-16}")) == 1:
        return "Basic_Emoji"
    if sequence.endswith("\N{COMBINING ENCLOSING KEYCAP}"):
        return "Emoji_Keycap_Sequence"
    if sequence.endswith("\N{CANCEL TAG}"):
        return "RGI_Emoji_Tag_Sequence"
    is_flag = unicodedata.name(sequence[0]).startswith("REGIONAL INDICATOR")
    return "RGI_Emoji_Flag_Sequence" if is_flag else "RGI_Emoji_Modifier_Sequence"


def build_string_properties() -> bytes:
    """The properties of strings, which need the flag v."""
    version = int(unicodedata.unidata_version.partition(".")[0])
    sequences: dict[str, list[str]] = {}
    for sequence, data in emoji.EMOJI_DATA.items():
        if data["status"] <= emoji.STATUS["fully_qualified"] and data["E"] <= version:
            sequences.setdefault(_classify_emoji(sequence), []).append(sequence)
    return _encode_table(_Entry([name, "RGI_Emoji"], strings=sorted(each)) for name, each in sorted(sequences.items()))


def build_run_lengths(name: str) -> bytes:
    """The u16 lengths of the runs of code points that alternately lack and have a binary property."""
    end = range(sys.maxunicode + 1, sys.maxunicode + 1)
    runs: list[int] = []
    for length in _list_gaps_and_lengths([*_get_binary_ranges(name), end]):
        split_count, remainder = divmod(length, _MAX_RUN_LENGTH)
        runs += [*[_MAX_RUN_LENGTH, 0] * split_count, remainder]
    return struct.pack(f"<{len(runs)}H", *runs)
