"""The tables that the core dialect's `unicodeTable(name)` can name. Each is built on first use and cached."""

import os
import sys
from collections.abc import Callable
from functools import cache

from jsvm.cache import cached
lazy from jsvm.unicode import case_mapping, collation, normalization, properties

_BUILDERS: dict[str, Callable[[], bytes]] = {
    "lower_case": lambda: case_mapping.build_simple_mapping(str.lower),
    "upper_case": lambda: case_mapping.build_simple_mapping(str.upper),
    "upper_case_expansions": lambda: case_mapping.build_upper_case_expansions(),
    "case_folding": lambda: case_mapping.build_case_folding(),
    "legacy_case_folding": lambda: case_mapping.build_legacy_case_folding(),
    "cased": lambda: properties.build_run_lengths("Cased"),
    "case_ignorable": lambda: properties.build_run_lengths("Case_Ignorable"),
    "identifier_properties": lambda: properties.build_identifier_properties(),
    "character_properties": lambda: properties.build_character_properties(),
    "string_properties": lambda: properties.build_string_properties(),
    "canonical_decompositions": lambda: normalization.build_decompositions("NFD"),
    "compatibility_decompositions": lambda: normalization.build_decompositions("NFKD"),
    "compositions": lambda: normalization.build_compositions(),
    "combining_classes": lambda: normalization.build_combining_classes(),
    "collation_runs": lambda: collation.build_table("runs"),
    "collation_contractions": lambda: collation.build_table("contractions"),
    "collation_expansions": lambda: collation.build_table("expansions"),
}
TABLE_NAMES = frozenset(_BUILDERS)


@cache
def load_table(name: str) -> bytes:
    return cached("unicode", f"{name} {get_data_version()}", _BUILDERS[name])


@cache
def get_data_version() -> str:
    """Changes with the Python version, which fixes the Unicode version, and with the code that builds the tables."""
    with os.scandir(os.path.dirname(__file__)) as entries:
        stamps = sorted((entry.name, entry.stat().st_mtime_ns) for entry in entries if entry.name.endswith(".py"))
    return f"{sys.version} {stamps}"
